package jcollect.events.store;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToIntFunction;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Context;
import jcollect.events.profile.Frame;
import jcollect.events.profile.JobRank;
import jcollect.events.profile.ProcessImage;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import org.jspecify.annotations.Nullable;

/** The rows of span totals and of a profile's rank, and those that have been read. */
final class SpanTotalRows {
  private static final int MAX_RANKS = 100_000_000;

  private final Map<Object, SpanTotal> totals = new LinkedHashMap<>();
  private final Map<SpanSite, SpanSite> sharedSites = new HashMap<>();
  private final Map<String, Amount> amountsByName = new HashMap<>();
  private @Nullable JobRank rank;

  SpanTotalRows() {
    for (Amount amount : Amount.values()) {
      amountsByName.put(amount.name(), amount);
    }
  }

  /** Takes what gives a text its number. */
  static Encoder of(long serial, SpanTotal total, ToIntFunction<String> strings) {
    Encoder out = withdrawal(serial);
    SpanSite site = total.site();
    Frame place = site.place();
    for (String text :
        List.of(
            site.kind().name(),
            site.name(),
            place.routine(),
            place.fullName(),
            place.routineFile(),
            place.file())) {
      out.number(strings.applyAsInt(text));
    }
    out.number(place.line());
    out.number(strings.applyAsInt(site.module()));
    out.number(site.location() + 1L);
    out.number(site.index());
    for (String text : List.of(site.origin(), site.device(), site.stream())) {
      out.number(strings.applyAsInt(text));
    }
    out.number(total.context());
    List<Amount> amounts = total.amounts();
    out.number(amounts.size());
    for (Amount amount : amounts) {
      out.number(strings.applyAsInt(amount.name()));
      out.number(total.get(amount));
    }
    return out;
  }

  static Encoder withdrawal(long serial) {
    Encoder out = new Encoder();
    out.number(serial);
    return out;
  }

  static Encoder of(JobRank rank) {
    Encoder out = new Encoder();
    out.number(rank.rank());
    out.number(rank.size());
    out.text(rank.job());
    out.number(rank.zeroEpochNanos());
    return out;
  }

  /** Takes the rows so far. Kinds and amounts that a later version recorded are skipped. */
  void accept(Decoder in, List<String> strings, int contexts, int locations) {
    long serial = in.amount();
    if (!in.hasMore()) {
      remove(serial);
      return;
    }
    SpanSite.Kind kind = SpanRows.kind(Rows.string(in, strings));
    if (kind == null) {
      return;
    }
    SpanSite site =
        new SpanSite(
            kind,
            Rows.string(in, strings),
            new Frame(
                Rows.string(in, strings),
                Rows.string(in, strings),
                Rows.string(in, strings),
                Rows.string(in, strings),
                in.smallAmount(),
                0),
            Rows.string(in, strings),
            in.index(locations + 1) - 1,
            in.smallAmount(),
            Rows.string(in, strings),
            Rows.string(in, strings),
            Rows.string(in, strings));
    int context = in.index(contexts);
    List<Amount> amounts = new ArrayList<>();
    long[] values = new long[in.length()];
    for (int i = 0; i < values.length; i++) {
      Amount amount = amountsByName.get(Rows.string(in, strings));
      values[amounts.size()] = in.number();
      if (amount != null) {
        amounts.add(amount);
      }
    }
    put(serial, SpanTotal.of(site, context).with(amounts, values));
  }

  /** Adds a total, in the place of an earlier one with that key. */
  void put(Object key, SpanTotal total) {
    SpanSite site = total.site();
    if (site.kind().isOfRegion() && site.location() < 0) {
      throw new Damage("a team's total lacks its region");
    }
    if (site.kind() == SpanSite.Kind.RANK && isTooLarge(site.index(), total.get(Amount.JOB_SIZE))) {
      return; // These came from the program's memory, which it may have overwritten.
    }
    SpanSite shared = sharedSites.putIfAbsent(site, site);
    totals.put(key, shared == null ? total : total.at(shared, total.context()));
  }

  /** Returns whether there was a total with that key. */
  boolean remove(Object key) {
    return totals.remove(key) != null;
  }

  void acceptRank(Decoder in) {
    setRank(
        new JobRank(
            in.smallAmount(),
            in.amount(),
            in.text(),
            in.hasMore() ? in.number() : JobRank.UNKNOWN_ZERO));
  }

  void setRank(JobRank given) {
    if (isTooLarge(given.rank(), given.size())) {
      throw new Damage("its job is over the limit of " + MAX_RANKS + " ranks");
    }
    rank = given;
  }

  private static boolean isTooLarge(int rank, long jobSize) {
    return rank >= MAX_RANKS || jobSize > MAX_RANKS;
  }

  List<SpanTotal> totals() {
    return List.copyOf(totals.values());
  }

  Optional<JobRank> rank() {
    return Optional.ofNullable(rank);
  }

  /** Gives each process the rank that its launcher, or else its MPI library, gave it. */
  List<ProcessImage> ranked(List<ProcessImage> processes, List<Context> contexts) {
    List<ProcessImage> ranked = new ArrayList<>(processes);
    for (SpanTotal total : totals.values()) {
      if (total.site().kind() == SpanSite.Kind.RANK && total.get(Amount.JOB_SIZE) > 0) {
        int process = contexts.get(total.context()).process();
        ranked.set(process, ranked.get(process).ofRank(total.site().index()));
      }
    }
    for (int process = 0; rank != null && process < ranked.size(); process++) {
      ranked.set(process, ranked.get(process).ofRank(rank.rank()));
    }
    return List.copyOf(ranked);
  }
}
