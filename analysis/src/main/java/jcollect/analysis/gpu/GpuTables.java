package jcollect.analysis.gpu;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import jcollect.analysis.query.Key;
import jcollect.analysis.query.Sorting;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Referent;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.TableBuilder;
import jcollect.events.profile.Amount;
import jcollect.events.profile.Basis;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** Lays the categories out, for people and for programs. */
final class GpuTables {
  /** The unit of the times that people are shown, whose cells have only their digits. */
  private static final String MICROSECONDS = "us";

  private final GpuTotals gpu;
  private final List<Category> categories;

  GpuTables(GpuTotals gpu, List<Category> categories) {
    this.gpu = gpu;
    this.categories = categories;
  }

  /** Takes how many rows are wanted; 0 for all. */
  Table forPeople(Category category, int most, List<String> footnotes) {
    TableBuilder<SpanTotal> table =
        new TableBuilder<SpanTotal>(true).about(row -> referent(row.site()));
    boolean kernels = category.kind == SpanSite.Kind.KERNEL;
    String heading =
        switch (category.kind) {
          case KERNEL -> "kernel";
          case TRANSFER -> "transfer";
          case API -> "call";
          default -> "construct";
        };
    addText(
        table,
        category,
        heading,
        Column.Role.KEY,
        row -> kernels ? GpuTotals.label(row.site()) : row.site().name());
    addText(
        table,
        category,
        "where",
        kernels ? Column.Role.DETAIL : Column.Role.KEY,
        row -> kernels && row.site().place().file().isEmpty() ? "" : gpu.where(row.site()));
    gpu.splits.forEach(
        split ->
            addText(
                table, category, split.word(), Column.Role.KEY, row -> gpu.valueOf(split, row)));
    if (!kernels) {
      addText(table, category, "routine", Column.Role.DETAIL, row -> row.site().place().routine());
    }
    if (category.kind == SpanSite.Kind.OPENACC) {
      addText(table, category, "directive", Column.Role.DETAIL, row -> row.site().origin());
    }
    String total = !kernels ? "total" : category.onDevice ? "device" : "elapsed";
    addFigure(table, category, GpuFigure.CALLS, "calls", "");
    addFigure(table, category, GpuFigure.TOTAL, total, "");
    if (category.rows.stream()
        .anyMatch(row -> row.get(Amount.SELF) >= 0 && row.get(Amount.SELF) != row.host().sum())) {
      addFigure(table, category, GpuFigure.SELF, "self", "");
    }
    for (GpuFigure field : List.of(GpuFigure.SHARE, GpuFigure.MIN, GpuFigure.AVG, GpuFigure.MAX)) {
      addFigure(table, category, field, field.word(), "");
    }
    if (kernels) {
      addLaunches(table, category);
    }
    addFigure(table, category, GpuFigure.BYTES, "bytes", "size");
    addFigure(table, category, GpuFigure.BANDWIDTH, "bandwidth", "size");
    for (GpuFigure field : GpuFigure.values()) {
      if (field.isPercentage()) {
        addFigure(table, category, field, field.word(), "size");
      }
    }
    List<SpanTotal> rows = category.rows;
    if (category.kind == SpanSite.Kind.OPENACC && gpu.isTimingData()) {
      ToLongFunction<SpanTotal> listed = listedUnder();
      table.add(
          figure("listed under it", "size", MICROSECONDS),
          row ->
              listed.applyAsLong(row) < 0
                  ? Cell.MISSING
                  : GpuTotals.cell((double) listed.applyAsLong(row)));
      if (!category.has(GpuFigure.TOTAL) && category.sort == GpuFigure.TOTAL) {
        rows = rows.stream().sorted(Comparator.comparingLong(listed).reversed()).toList();
      }
    }
    List<SpanTotal> shown = Sorting.first(rows, most);
    List<String> notes = new ArrayList<>();
    if (shown.size() < category.rows.size()) {
      notes.add(
          "... and "
              + Numbers.whole(category.rows.size() - shown.size())
              + " more; -top 0 shows all.");
    }
    notes.addAll(footnotes);
    return table.build(title(category), shown, notes);
  }

  String title(Category category) {
    String name =
        switch (category.kind) {
          case KERNEL -> "GPU kernels";
          case TRANSFER -> "GPU transfers";
          case API -> "CUDA API";
          default -> "OpenACC";
        };
    return name + " (" + basis() + (category.rows.isEmpty() ? ")" : "; times in us)");
  }

  private String basis() {
    return Basis.TRACED.word() + (gpu.data.profile().isPartial() ? ", partial" : "");
  }

  private void addLaunches(TableBuilder<SpanTotal> table, Category category) {
    addFigure(
        table,
        category,
        category.onDevice ? GpuFigure.ELAPSED : GpuFigure.DEVICE_TIME,
        category.onDevice ? "elapsed" : "device",
        "launch");
    if (category.has(GpuFigure.ELAPSED)) {
      table.add(
          figure("overhead", "launch", MICROSECONDS),
          row -> category.forPeople(GpuFigure.LAUNCH_OVERHEAD, row));
    }
    if (category.rows.stream().anyMatch(row -> row.grid().maxX() > 0)) {
      table.add(
          figure("grid", "launch"), row -> Cell.of(row.grid().text(), (double) row.grid().maxX()));
      table.add(
          figure("block", "launch"),
          row -> Cell.of(row.block().text(), (double) row.block().maxX()));
    }
    if (!gpu.isLog() && category.has(GpuFigure.ELAPSED)) {
      table.add(figure("launched by", "launch"), row -> Cell.of(row.site().origin()));
    }
  }

  /** A region's inclusive time, as far as the log gives one: all that it lists under the region. */
  private ToLongFunction<SpanTotal> listedUnder() {
    Map<List<String>, Long> sums = new HashMap<>();
    boolean onDevice = gpu.kernelsHaveDeviceTime();
    for (SpanTotal row : gpu.unmerged) {
      long nanos =
          row.site().kind() == SpanSite.Kind.KERNEL && !onDevice
              ? row.host().sum()
              : row.device().sum();
      if (nanos >= 0 && !row.site().origin().isEmpty()) {
        sums.merge(regionKey(row, row.site().origin()), nanos, Long::sum);
      }
    }
    return row ->
        sums.getOrDefault(
            regionKey(row, row.site().name() + " at " + row.site().place().line()),
            SpanTotal.UNKNOWN);
  }

  private List<String> regionKey(SpanTotal row, String region) {
    List<String> key =
        new ArrayList<>(List.of(region, row.site().place().fullName(), row.site().place().file()));
    gpu.splits.forEach(split -> key.add(gpu.valueOf(split, row)));
    return key;
  }

  private static Referent referent(SpanSite site) {
    return Referent.of(site, site.place());
  }

  private static Column figure(String name, String topic) {
    return figure(name, topic, "");
  }

  private static Column figure(String name, String topic, String unit) {
    return new Column(name, Column.Role.FIGURE, topic, unit, false);
  }

  private static void addFigure(
      TableBuilder<SpanTotal> table,
      Category category,
      GpuFigure field,
      String name,
      String topic) {
    if (category.has(field)) {
      table.add(
          figure(name, topic, field.unit(MICROSECONDS)), row -> category.forPeople(field, row));
    }
  }

  private static void addText(
      TableBuilder<SpanTotal> table,
      Category category,
      String name,
      Column.Role role,
      Function<SpanTotal, String> text) {
    if (category.rows.stream().anyMatch(row -> !text.apply(row).isEmpty())) {
      table.add(name, role, row -> Cell.of(text.apply(row)));
    }
  }

  Table forPrograms(GpuFigure sort, int most) {
    List<Row> rows = new ArrayList<>();
    categories.forEach(
        category -> category.rows.forEach(total -> rows.add(new Row(category, total))));
    TableBuilder<Row> table =
        new TableBuilder<Row>(false)
            .key("category", row -> row.site().kind().word())
            .key("name", row -> row.site().name())
            .place(row -> row.site().place())
            .about(row -> referent(row.site()));
    addFigures(table, false);
    table
        .detail("grid", row -> row.total.grid().text())
        .detail("block", row -> row.total.block().text())
        .detail("timed_on", Row::timedOn)
        .detail("origin", row -> row.site().origin());
    for (Key key : List.of(Key.PROCESS, Key.RANK)) {
      table.detail(
          key.word(), row -> gpu.splits.contains(Key.PROCESS) ? gpu.valueOf(key, row.total) : "");
    }
    table
        .detail("device", row -> row.site().device())
        .detail("stream", row -> row.site().stream())
        .detail("basis", row -> basis());
    addFigures(table, true);
    return table.build(
        "", Sorting.largestFirst(rows, row -> row.category.value(sort, row.total)), most);
  }

  private static void addFigures(TableBuilder<Row> table, boolean percentages) {
    for (GpuFigure field : GpuFigure.values()) {
      if (field.isPercentage() == percentages) {
        table.add(
            figure(field.word(), "", field.unit("s")),
            row -> row.category.forPrograms(field, row.total));
      }
    }
  }

  /** A row of the table that has all categories. */
  private record Row(Category category, SpanTotal total) {
    SpanSite site() {
      return total.site();
    }

    String timedOn() {
      return Double.isNaN(category.value(GpuFigure.TOTAL, total))
          ? ""
          : category.onDevice ? "device" : "host";
    }
  }
}
