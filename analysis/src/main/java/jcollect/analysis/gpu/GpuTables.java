package jcollect.analysis.gpu;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import jcollect.analysis.render.Cell;
import jcollect.analysis.render.Column;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Table;
import jcollect.events.profile.Amount;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** Lays the categories out, for people and for programs. */
final class GpuTables {
  private final Work work;
  private final List<Category> categories;

  private record Part(Column column, Function<SpanTotal, Cell> cell) {}

  GpuTables(Work work, List<Category> categories) {
    this.work = work;
    this.categories = categories;
  }

  /** Takes how many rows are wanted; 0 for all. */
  Table forPeople(Category category, int most, List<String> footnotes) {
    List<Part> parts = new ArrayList<>();
    boolean kernels = category.kind == SpanSite.Kind.KERNEL;
    String heading =
        switch (category.kind) {
          case KERNEL -> "kernel";
          case TRANSFER -> "transfer";
          case API -> "call";
          default -> "construct";
        };
    addText(
        parts,
        category,
        heading,
        Column.Role.KEY,
        row -> kernels ? Work.label(row.site()) : row.site().name());
    addText(
        parts,
        category,
        "where",
        kernels ? Column.Role.DETAIL : Column.Role.KEY,
        row -> kernels && row.site().place().file().isEmpty() ? "" : work.where(row.site()));
    work.splits.forEach(
        split ->
            addText(
                parts, category, split.word(), Column.Role.KEY, row -> work.valueOf(split, row)));
    if (!kernels) {
      addText(parts, category, "routine", Column.Role.DETAIL, row -> row.site().place().routine());
    }
    if (category.kind == SpanSite.Kind.OPENACC) {
      addText(parts, category, "directive", Column.Role.DETAIL, row -> row.site().origin());
    }
    String total = !kernels ? "total" : category.onDevice ? "device" : "elapsed";
    addFigure(parts, category, Field.CALLS, "calls", "");
    addFigure(parts, category, Field.TOTAL, total, "");
    if (category.rows.stream()
        .anyMatch(row -> row.get(Amount.SELF) >= 0 && row.get(Amount.SELF) != row.host().sum())) {
      addFigure(parts, category, Field.SELF, "self", "");
    }
    for (Field field : List.of(Field.SHARE, Field.MIN, Field.AVG, Field.MAX)) {
      addFigure(parts, category, field, field.word(), "");
    }
    if (kernels) {
      addLaunches(parts, category);
    }
    addFigure(parts, category, Field.BYTES, "bytes", "size");
    addFigure(parts, category, Field.BANDWIDTH, "bandwidth", "size");
    List<SpanTotal> rows = category.rows;
    if (category.kind == SpanSite.Kind.OPENACC && work.isTimingData()) {
      ToLongFunction<SpanTotal> listed = listedUnder();
      parts.add(
          new Part(
              figure("listed under it", "size"),
              row ->
                  listed.applyAsLong(row) < 0
                      ? Cell.MISSING
                      : Cell.of(Work.micros((double) listed.applyAsLong(row)))));
      if (!category.has(Field.TOTAL) && category.sort == Field.TOTAL) {
        rows = rows.stream().sorted(Comparator.comparingLong(listed).reversed()).toList();
      }
    }
    List<SpanTotal> shown = rows.subList(0, most == 0 ? rows.size() : Math.min(most, rows.size()));
    List<String> notes = new ArrayList<>();
    if (shown.size() < category.rows.size()) {
      notes.add(
          "... and "
              + Numbers.whole(category.rows.size() - shown.size())
              + " more; -top 0 shows all.");
    }
    notes.addAll(footnotes);
    return new Table(
        title(category),
        parts.stream().map(Part::column).toList(),
        shown.stream()
            .map(row -> parts.stream().map(part -> part.cell.apply(row)).toList())
            .toList(),
        notes);
  }

  String title(Category category) {
    String name =
        switch (category.kind) {
          case KERNEL -> "GPU kernels";
          case TRANSFER -> "GPU transfers";
          case API -> "CUDA API";
          default -> "OpenACC";
        };
    return name
        + " (traced"
        + (work.data.profile().isPartial() ? ", partial" : "")
        + (category.rows.isEmpty() ? ")" : "; times in us)");
  }

  private void addLaunches(List<Part> parts, Category category) {
    addFigure(
        parts,
        category,
        category.onDevice ? Field.ELAPSED : Field.DEVICE_TIME,
        category.onDevice ? "elapsed" : "device",
        "launch");
    if (category.has(Field.ELAPSED)) {
      parts.add(
          new Part(
              figure("overhead", "launch"), row -> category.forPeople(Field.LAUNCH_OVERHEAD, row)));
    }
    if (category.rows.stream().anyMatch(row -> row.grid().maxX() > 0)) {
      parts.add(new Part(figure("grid", "launch"), row -> Cell.of(row.grid().text())));
      parts.add(new Part(figure("block", "launch"), row -> Cell.of(row.block().text())));
    }
    if (!work.isLog() && category.has(Field.ELAPSED)) {
      parts.add(new Part(figure("launched by", "launch"), row -> Cell.of(row.site().origin())));
    }
  }

  /** A region's inclusive time, as far as the log gives one: all that it lists under the region. */
  private ToLongFunction<SpanTotal> listedUnder() {
    Map<List<String>, Long> sums = new HashMap<>();
    boolean onDevice = work.kernelsHaveDeviceTime();
    for (SpanTotal row : work.unmerged) {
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
    work.splits.forEach(split -> key.add(work.valueOf(split, row)));
    return key;
  }

  private static Column figure(String name, String topic) {
    return new Column(name, Column.Role.FIGURE, topic, "", false);
  }

  private static void addFigure(
      List<Part> parts, Category category, Field field, String name, String topic) {
    if (category.has(field)) {
      parts.add(new Part(figure(name, topic), row -> category.forPeople(field, row)));
    }
  }

  private static void addText(
      List<Part> parts,
      Category category,
      String name,
      Column.Role role,
      Function<SpanTotal, String> text) {
    if (category.rows.stream().anyMatch(row -> !text.apply(row).isEmpty())) {
      parts.add(new Part(Column.of(name, role), row -> Cell.of(text.apply(row))));
    }
  }

  Table forPrograms(Field sort, int most) {
    List<Column> columns = new ArrayList<>();
    Stream.of("category", "name", "routine", "file", "line")
        .forEach(name -> columns.add(Column.of(name, Column.Role.KEY)));
    Stream.of(Field.values()).forEach(field -> columns.add(figure(field.word(), "")));
    Stream.of("grid", "block", "timed_on", "origin", "process", "rank", "device", "stream")
        .forEach(name -> columns.add(Column.of(name, Column.Role.DETAIL)));
    List<Map.Entry<Category, SpanTotal>> rows =
        categories.stream()
            .flatMap(category -> category.rows.stream().map(row -> Map.entry(category, row)))
            .sorted(Comparator.comparingDouble(each -> each.getKey().rank(sort, each.getValue())))
            .limit(most == 0 ? Long.MAX_VALUE : most)
            .toList();
    return new Table(
        "",
        columns,
        Table.lazyRows(rows.size(), i -> cells(rows.get(i).getKey(), rows.get(i).getValue())),
        List.of());
  }

  private List<Cell> cells(Category category, SpanTotal row) {
    SpanSite site = row.site();
    List<Cell> cells = new ArrayList<>();
    Stream.of(site.kind().word(), site.name(), site.place().routine(), site.place().file())
        .forEach(text -> cells.add(Cell.of(text)));
    cells.add(Cell.ofLine(site.place().line()));
    Stream.of(Field.values()).forEach(field -> cells.add(category.forPrograms(field, row)));
    Stream.of(
            row.grid().text(),
            row.block().text(),
            Double.isNaN(category.value(Field.TOTAL, row))
                ? ""
                : category.onDevice ? "device" : "host",
            site.origin(),
            work.splits.contains(Split.PROCESS) ? work.valueOf(Split.PROCESS, row) : "",
            work.splits.contains(Split.PROCESS) ? work.valueOf(Split.RANK, row) : "",
            site.device(),
            site.stream())
        .forEach(text -> cells.add(Cell.of(text)));
    return cells;
  }
}
