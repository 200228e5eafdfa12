package jcollect.events.store;

import java.util.List;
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
    long count = in.amount();
    long[] values = new long[MAX_ACCOUNT_AMOUNTS];
    int stored = in.index(MAX_ACCOUNT_AMOUNTS + 1);
    for (int i = 0; i < stored; i++) {
      values[i] = in.amount();
    }
    SpanSite.Kind kind = SpanRows.kind(word);
    if (word.equals("LAUNCH")) {
      totals.setRank(new JobRank(index, count, name));
    } else if (kind != null && kind.family() == SpanSite.Family.RUNTIME) {
      if (context < 0 || (kind.isOfRegion() && region < 0)) {
        throw new Damage("an account lacks its thread or its region");
      }
      SpanSite site = kind.isOfRegion() ? sites.get(region).as(kind) : SpanSite.named(kind, name);
      totals.put(
          List.of(ChunkType.OLD_ACCOUNTS, serial),
          SpanTotal.of(site.at(location, index), context)
              .with(Amount.numberedFor(kind), values)
              .with(Amount.countedBy(kind), count));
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
    boolean withdrawn = total.count() == 0 && totals.remove(key);
    if (!withdrawn) {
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
