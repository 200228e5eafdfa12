package jcollect.events.store;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jcollect.events.profile.Limit;
import jcollect.events.profile.Span;
import jcollect.events.profile.SpanCover;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;
import jcollect.events.profile.Spans;
import org.jspecify.annotations.Nullable;

/** The rows of the timeline and of the sites that it numbers, and those that have been read. */
final class SpanRows {
  private final List<SpanSite> sites = new ArrayList<>();
  private final Map<Long, SpanCover> covers = new LinkedHashMap<>();
  private final List<Span> timeline = new ArrayList<>();

  /** One number for a site and a context. */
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

  static Encoder of(SpanCover cover) {
    return numbers(cover.site(), cover.context(), cover.nanos(), cover.unlisted());
  }

  static Encoder of(Span span) {
    return numbers(
        span.site(), span.context(), span.startNanos(), span.endNanos() - span.startNanos());
  }

  private static Encoder numbers(long... values) {
    Encoder out = new Encoder();
    out.numbers(values);
    return out;
  }

  void acceptSite(Decoder in) {
    SpanSite.Kind kind = kind(in.text());
    sites.add(
        new SpanSite(
            kind == null ? SpanSite.Kind.OTHER : kind, in.text(), in.text(), in.text(), in.text()));
  }

  void acceptCover(Decoder in, int contexts) {
    SpanCover cover =
        new SpanCover(in.index(sites.size()), in.index(contexts), in.amount(), in.amount());
    covers.put(key(cover.site(), cover.context()), cover);
  }

  void acceptSpan(Decoder in, int contexts) {
    int site = in.index(sites.size());
    int context = in.index(contexts);
    long start = in.number();
    timeline.add(new Span(site, context, start, start + in.amount()));
  }

  /** Null for one that a later version recorded. */
  static SpanSite.@Nullable Kind kind(String name) {
    for (SpanSite.Kind kind : SpanSite.Kind.values()) {
      if (kind.name().equals(name)) {
        return kind;
      }
    }
    return null;
  }

  List<SpanSite> sites() {
    return sites;
  }

  Spans spans(List<SpanTotal> totals) {
    return new Spans(
        List.copyOf(sites),
        totals,
        List.copyOf(covers.values()),
        List.copyOf(timeline),
        Limit.NONE);
  }
}
