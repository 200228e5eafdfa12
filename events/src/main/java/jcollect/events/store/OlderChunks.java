package jcollect.events.store;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Frame;
import jcollect.events.profile.JobRank;
import jcollect.events.profile.LaunchShape;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTimes;
import jcollect.events.profile.SpanTotal;

/**
 * Turns the chunks that earlier releases wrote, and this one does not, into the present model. No
 * other class knows their fields. Each had its own way of saying which row replaces which, so a
 * total's key is its chunk's type with a number.
 */
final class OlderChunks {
  private static final int MAX_ACCOUNT_AMOUNTS = 32;

  private static final List<Amount> OF_SPANS =
      List.of(
          Amount.COUNT,
          Amount.SUM,
          Amount.MIN,
          Amount.MAX,
          Amount.INSIDE,
          Amount.SELF,
          Amount.NESTED,
          Amount.BYTES,
          Amount.COST,
          Amount.FIRST_START,
          Amount.LAST_END,
          Amount.SUM_OF_STARTS,
          Amount.SUM_OF_ENDS,
          Amount.ABANDONED,
          Amount.UNFINISHED,
          Amount.UNTIMED,
          Amount.STRAY,
          Amount.UNMATCHED);

  /** By kind, what an account's count stands for, and then its amounts. */
  private static final Map<String, List<Amount>> OF_ACCOUNTS =
      Map.of(
          "RUNTIME", List.of(Amount.COUNT, Amount.SUM, Amount.CLOCK_COST),
          "TEAM", List.of(Amount.COUNT, Amount.SUM, Amount.BUSIEST, Amount.IS_NESTED),
          "MEMBER",
              List.of(
                  Amount.COUNT,
                  Amount.WORK,
                  Amount.BARRIER,
                  Amount.LOCK,
                  Amount.OTHER_SYNC,
                  Amount.REDUCTION,
                  Amount.ATOMIC,
                  Amount.OTHER_OVERHEAD,
                  Amount.IDLE,
                  Amount.BUSY,
                  Amount.TIMED_CHANGES,
                  Amount.UNTIMED_CHANGES),
          "WAIT", List.of(Amount.COUNT, Amount.SUM),
          "RANK", List.of(Amount.JOB_SIZE, Amount.SUM, Amount.STAGE),
          "CALL",
              List.of(
                  Amount.COUNT,
                  Amount.SUM,
                  Amount.MIN,
                  Amount.MAX,
                  Amount.BYTES,
                  Amount.CALLS_WITH_BYTES,
                  Amount.UNCOUNTED_RECEIVES),
          "SIZE", List.of(Amount.COUNT, Amount.BYTES),
          "PEER", List.of(Amount.COUNT, Amount.BYTES, Amount.SUM, Amount.FETCHED),
          "IN_MPI", List.of(Amount.COUNT, Amount.SUM));

  private final SpanTotalRows totals;
  private final List<SpanSite> sites;
  private long unnumbered;

  /** Takes the reader's list of sites, which grows. */
  OlderChunks(SpanTotalRows totals, List<SpanSite> sites) {
    this.totals = totals;
    this.sites = sites;
  }

  /** A row of {@code stot}. */
  void acceptSpans(Decoder in, int contexts) {
    int site = in.index(sites.size());
    int context = in.index(contexts);
    long[] values = new long[OF_SPANS.size()];
    for (int i = 0; i < values.length; i++) {
      Amount amount = OF_SPANS.get(i);
      values[i] =
          amount == Amount.SELF || amount.unit() == Amount.Unit.MOMENT ? in.number() : in.amount();
    }
    totals.put(
        List.of(ChunkType.OLD_SPAN_TOTALS, site, context),
        SpanTotal.of(sites.get(site), context).with(OF_SPANS, values));
  }

  /** A row of {@code acct}. */
  void acceptAccount(Decoder in, int contexts, int locations) {
    long serial = in.amount();
    String word = in.text();
    int context = in.index(contexts + 1) - 1;
    int region = in.index(sites.size() + 1) - 1;
    int location = in.index(locations + 1) - 1;
    String name = in.text();
    int index = in.smallAmount();
    long[] values = new long[1 + MAX_ACCOUNT_AMOUNTS];
    values[0] = in.amount();
    int stored = in.index(MAX_ACCOUNT_AMOUNTS + 1);
    for (int i = 1; i <= stored; i++) {
      values[i] = in.amount();
    }
    List<Amount> amounts = OF_ACCOUNTS.get(word);
    if (word.equals("LAUNCH")) {
      totals.setRank(new JobRank(index, values[0], name));
    } else if (amounts != null) {
      SpanSite.Kind kind = requireNonNull(SpanRows.kind(word));
      if (context < 0 || (kind.isOfRegion() && region < 0)) {
        throw new Damage("an account lacks its thread or its region");
      }
      SpanSite site = kind.isOfRegion() ? sites.get(region).as(kind) : SpanSite.named(kind, name);
      totals.put(
          List.of(ChunkType.OLD_ACCOUNTS, serial),
          SpanTotal.of(site.at(location, index), context).with(amounts, values));
    }
  }

  /** A row of {@code gput}. */
  void acceptGpu(Decoder in, int contexts) {
    SpanSite.Kind kind = SpanRows.kind(in.text());
    if (kind == null || kind.family() != SpanSite.Family.GPU) {
      return;
    }
    SpanSite site =
        SpanSite.onGpu(
            kind,
            in.text(),
            new Frame(in.text(), in.text(), in.text(), in.text(), in.smallAmount(), 0),
            in.text(),
            in.text(),
            in.text());
    int context = in.index(contexts);
    SpanTotal total =
        SpanTotal.of(site, in.number(), times(in), times(in))
            .with(List.of(Amount.SELF, Amount.BYTES), in.number(), in.number())
            .withShapes(shape(in), shape(in))
            .at(site, context);
    long serial = in.hasMore() ? in.amount() : 0;
    List<Object> key = List.of(ChunkType.OLD_GPU_TOTALS, serial > 0 ? serial : --unnumbered);
    if (total.count() == 0 && totals.has(key)) {
      totals.remove(key);
    } else {
      totals.put(key, total);
    }
  }

  private static SpanTimes times(Decoder in) {
    return new SpanTimes(in.number(), in.number(), in.number());
  }

  private static LaunchShape shape(Decoder in) {
    return new LaunchShape(
        in.amount(), in.amount(), in.amount(), in.amount(), in.amount(), in.amount());
  }
}
