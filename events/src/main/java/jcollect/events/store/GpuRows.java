package jcollect.events.store;

import java.util.List;
import jcollect.events.profile.Frame;
import jcollect.events.profile.GpuSite;
import jcollect.events.profile.GpuTotal;

/** The rows of kernels, transfers, API calls and OpenACC constructs. */
final class GpuRows {
  private GpuRows() {}

  static Encoder of(long serial, GpuTotal total) {
    Encoder out = new Encoder();
    GpuSite site = total.site();
    Frame place = site.place();
    List.of(
            site.kind().name(),
            site.name(),
            place.routine(),
            place.fullName(),
            place.routineFile(),
            place.file())
        .forEach(out::text);
    out.number(place.line());
    List.of(site.origin(), site.device(), site.stream()).forEach(out::text);
    out.number(total.context());
    out.number(total.calls());
    for (GpuTotal.Times times : List.of(total.device(), total.host())) {
      List.of(times.sum(), times.min(), times.max()).forEach(out::number);
    }
    out.number(total.self());
    out.number(total.bytes());
    for (GpuTotal.Shape shape : List.of(total.grid(), total.block())) {
      List.of(shape.minX(), shape.maxX(), shape.minY(), shape.maxY(), shape.minZ(), shape.maxZ())
          .forEach(out::number);
    }
    out.number(serial + 1);
    return out;
  }

  static GpuTotal total(Decoder in, int contexts) {
    GpuSite site =
        new GpuSite(
            kind(in.text()),
            in.text(),
            new Frame(in.text(), in.text(), in.text(), in.text(), in.smallAmount(), 0),
            in.text(),
            in.text(),
            in.text());
    return new GpuTotal(
        site,
        in.index(contexts),
        figure(in),
        times(in),
        times(in),
        figure(in),
        figure(in),
        shape(in),
        shape(in));
  }

  private static long figure(Decoder in) {
    return Math.max(GpuTotal.UNKNOWN, in.number());
  }

  private static GpuTotal.Times times(Decoder in) {
    return new GpuTotal.Times(figure(in), figure(in), figure(in));
  }

  private static GpuTotal.Shape shape(Decoder in) {
    return new GpuTotal.Shape(
        in.amount(), in.amount(), in.amount(), in.amount(), in.amount(), in.amount());
  }

  private static GpuSite.Kind kind(String name) {
    for (GpuSite.Kind kind : GpuSite.Kind.values()) {
      if (kind.name().equals(name)) {
        return kind;
      }
    }
    return GpuSite.Kind.OTHER;
  }
}
