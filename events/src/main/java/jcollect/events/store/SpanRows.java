package jcollect.events.store;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.profile.Account;
import jcollect.events.profile.GpuTotal;
import jcollect.events.profile.Limit;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanCover;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.Spans;

/** The rows of spans, and what a reader has gathered of them. */
final class SpanRows {
  private final List<SpanSite> sites = new ArrayList<>();
  private final Map<Long, SpanTotal> totals = new LinkedHashMap<>();
  private final Map<Long, SpanCover> covers = new LinkedHashMap<>();
  private final List<Span> timeline = new ArrayList<>();
  private final Map<Long, GpuTotal> gpu = new LinkedHashMap<>();

  /** A later total or cover with the same key replaces an earlier one. */
  static long key(int site, int context) {
    return ((long) site << 32) | context;
  }

  static Encoder of(SpanSite site) {
    Encoder out = new Encoder();
    out.text(site.kind().name());
    out.text(site.name());
    out.text(site.fullName());
    out.text(site.file());
    out.text(site.module());
    return out;
  }

  static Encoder of(SpanTotal total) {
    SpanTotal.Moments moments = total.moments();
    SpanTotal.Mishaps mishaps = total.mishaps();
    return numbers(
        total.site(),
        total.context(),
        total.calls(),
        total.sum(),
        total.min(),
        total.max(),
        total.inside(),
        total.self(),
        total.nested(),
        total.bytes(),
        total.costPicos(),
        moments.firstStart(),
        moments.lastEnd(),
        moments.sumOfStarts(),
        moments.sumOfEnds(),
        mishaps.abandoned(),
        mishaps.unfinished(),
        mishaps.untimed(),
        mishaps.stray(),
        mishaps.dropped());
  }

  static Encoder of(SpanCover cover) {
    return numbers(cover.site(), cover.context(), cover.nanos(), cover.unlisted());
  }

  static Encoder of(Span span) {
    return numbers(
        span.site(), span.context(), span.startNanos(), span.endNanos() - span.startNanos());
  }

  private static Encoder numbers(long... values) {
    Encoder out = new Encoder();
    for (long value : values) {
      out.number(value);
    }
    return out;
  }

  void accept(ChunkType type, Decoder in, int contexts) {
    if (type == ChunkType.GPU_TOTALS) {
      GpuTotal total = GpuRows.total(in, contexts);
      long serial = in.hasMore() ? in.amount() : 0;
      if (gpu.put(serial > 0 ? serial : -(long) gpu.size(), total) != null && total.calls() == 0) {
        gpu.remove(serial);
      }
      return;
    }
    if (type == ChunkType.SPAN_SITES) {
      sites.add(new SpanSite(kind(in.text()), in.text(), in.text(), in.text(), in.text()));
      return;
    }
    int site = in.index(sites.size());
    int context = in.index(contexts);
    long key = key(site, context);
    if (type == ChunkType.SPAN_TOTALS) {
      totals.put(
          key,
          new SpanTotal(
              site,
              context,
              in.amount(),
              in.amount(),
              in.amount(),
              in.amount(),
              in.amount(),
              Math.max(SpanTotal.UNKNOWN, in.number()),
              in.amount(),
              in.amount(),
              in.amount(),
              new SpanTotal.Moments(in.number(), in.number(), in.number(), in.number()),
              new SpanTotal.Mishaps(
                  in.amount(), in.amount(), in.amount(), in.amount(), in.amount())));
    } else if (type == ChunkType.SPAN_COVERS) {
      covers.put(key, new SpanCover(site, context, in.amount(), in.amount()));
    } else {
      long start = in.number();
      timeline.add(new Span(site, context, start, start + in.amount()));
    }
  }

  private static SpanSite.Kind kind(String name) {
    for (SpanSite.Kind kind : SpanSite.Kind.values()) {
      if (kind.name().equals(name)) {
        return kind;
      }
    }
    return SpanSite.Kind.OTHER;
  }

  int siteCount() {
    return sites.size();
  }

  Spans spans(List<Account> accounts) {
    return new Spans(
        List.copyOf(sites),
        List.copyOf(totals.values()),
        List.copyOf(covers.values()),
        List.copyOf(timeline),
        List.copyOf(gpu.values()),
        Limit.NONE,
        accounts);
  }
}
