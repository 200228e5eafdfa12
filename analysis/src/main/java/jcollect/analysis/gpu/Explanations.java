package jcollect.analysis.gpu;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import jcollect.analysis.render.Numbers;
import jcollect.analysis.render.Printable;
import jcollect.events.base.Names;
import jcollect.events.profile.SpanSite;
import jcollect.events.profile.SpanTotal;

/** What each category's figures mean, and what they suggest, in the sentences that fit the data. */
final class Explanations {
  private static final int MOST_NAMED = 4;
  private static final int MANY_LAUNCHES = 10;

  /** A launch costs some 5 to 20 us, so shorter kernels are suspect where it was not measured. */
  private static final double BRIEF_ON_DEVICE_NANOS = 10_000;

  private static final double BRIEF_ON_HOST_NANOS = 30_000;

  private static final String MERGE =
      "Merge such loops with their neighbours, or give each launch more work.";

  private final GpuTotals gpu;

  Explanations(GpuTotals gpu) {
    this.gpu = gpu;
  }

  List<String> of(Category category) {
    return switch (category.kind) {
      case KERNEL -> ofKernels(category);
      case TRANSFER -> ofTransfers(category);
      case API ->
          List.of(
              "These are the host's times. A call that waits for the device, as a synchronize or a"
                  + " blocking copy does, includes the kernels that it waited for."
                  + (category.rows.stream().anyMatch(row -> row.site().name().matches("cu[A-Z].*"))
                          && category.rows.stream()
                              .anyMatch(row -> row.site().name().startsWith("cuda"))
                          && !gpu.isLog()
                      ? " A driver call (cu...) that a runtime call (cuda...) made may be in both"
                          + " rows."
                      : ""));
      default -> ofConstructs(category);
    };
  }

  private List<String> ofKernels(Category kernels) {
    List<String> notes = new ArrayList<>();
    if (!kernels.has(GpuFigure.TOTAL)) {
      notes.add(
          "How long these ran is not measured"
              + (gpu.isLog() ? "." : ": OpenACC reports only their launches. Add -cuda."));
    } else {
      notes.add(
          "min, avg and max are for one launch, "
              + (kernels.onDevice ? "on the device. " : "as the host timed it. ")
              + (!kernels.has(GpuFigure.LAUNCH_OVERHEAD)
                  ? "Launch overhead is unknown: there is no "
                      + (kernels.onDevice ? "elapsed" : "device")
                      + " time to set against these."
                  : gpu.isLog()
                      ? "Launch overhead is elapsed less device time."
                      : "Launch overhead is the launching call's time outside the kernel, as far as"
                          + " the device stood idle; elapsed adds that to the device's, without"
                          + " time in the queue."));
    }
    if (kernels.has(GpuFigure.BYTES)) {
      notes.add("bytes went to and from the device's memory.");
    }
    if (Stream.of(GpuFigure.values())
        .anyMatch(field -> field.isPercentage() && kernels.has(field))) {
      notes.add(
          "Hit rates, busy and occupancy are Nsight Compute's percentages, as the mean of the"
              + " launches"
              + (kernels.has(GpuFigure.TOTAL) ? " weighted by their time." : ".")
              + (kernels.has(GpuFigure.MEMORY_BUSY)
                  ? " busy is the part of its peak that the busiest unit of that kind reached."
                  : ""));
    }
    List<String> varying =
        kernels.rows.stream()
            .filter(row -> row.grid().varies())
            .map(
                row ->
                    Printable.brief(GpuTotals.label(row.site())) + " (" + row.grid().text() + ")")
            .toList();
    if (!varying.isEmpty()) {
      notes.add(
          "The grid varies for "
              + Names.some(varying, MOST_NAMED)
              + ". The total still ranks such a kernel, but its avg mixes launches of different"
              + " sizes.");
    } else if (kernels.rows.stream().allMatch(row -> row.grid().maxX() > 0)) {
      notes.add("No kernel's grid varies, so totals and averages both show the hot spots.");
    }
    ofOverhead(kernels).ifPresent(notes::add);
    List<String> brief =
        frequent(kernels).stream()
            .filter(row -> Category.launchOverhead(row) < 0)
            .filter(
                row ->
                    kernels.value(GpuFigure.AVG, row)
                        < (kernels.onDevice ? BRIEF_ON_DEVICE_NANOS : BRIEF_ON_HOST_NANOS))
            .map(row -> Printable.brief(GpuTotals.label(row.site())))
            .toList();
    if (!brief.isEmpty()) {
      notes.add(
          "Launch overhead probably dominates "
              + Names.some(brief, MOST_NAMED)
              + ": many launches, each about as short as a launch itself. "
              + MERGE);
    }
    return notes;
  }

  private static List<SpanTotal> frequent(Category kernels) {
    return kernels.rows.stream()
        .filter(row -> kernels.value(GpuFigure.CALLS, row) >= MANY_LAUNCHES)
        .toList();
  }

  /** Without the slowest launch: CUDA loads a kernel's code when it is first launched. */
  private static long overheadOfMost(SpanTotal row) {
    return Category.launchOverhead(row) - Math.max(0, row.host().max() - row.device().max());
  }

  /** Whether launches cost more than their kernels. Absent unless that was measured. */
  static Optional<String> ofOverhead(Category kernels) {
    List<String> dominated =
        frequent(kernels).stream()
            .filter(row -> row.device().isKnown() && overheadOfMost(row) > row.device().sum())
            .sorted(Comparator.comparingLong(Category::launchOverhead).reversed())
            .map(
                row ->
                    Printable.brief(GpuTotals.label(row.site()))
                        + " ("
                        + Numbers.percent(Category.launchOverhead(row) / (double) row.host().sum())
                        + ")")
            .toList();
    if (!dominated.isEmpty()) {
      double overhead =
          kernels.rows.stream().mapToDouble(row -> Math.max(0, Category.launchOverhead(row))).sum();
      double elapsed =
          kernels.rows.stream()
              .filter(row -> Category.launchOverhead(row) >= 0)
              .mapToDouble(row -> (double) row.host().sum())
              .sum();
      return Optional.of(
          "Launch overhead dominates "
              + Names.some(dominated, MOST_NAMED)
              + ". "
              + MERGE
              + " Over all kernels it is "
              + Numbers.percent(overhead / elapsed)
              + " of the elapsed time.");
    }
    return kernels.has(GpuFigure.LAUNCH_OVERHEAD)
        ? Optional.of("Launch overhead dominates no kernel that is launched often.")
        : Optional.empty();
  }

  private List<String> ofTransfers(Category transfers) {
    List<String> notes = new ArrayList<>();
    notes.add(
        (transfers.has(GpuFigure.TOTAL)
                ? "These times are the transfers alone, without allocating, staging or waiting."
                    + " min, avg and max are for one transfer."
                : "How long these took is not measured"
                    + (gpu.isLog()
                        ? "."
                        : ": OpenACC reports only that they were queued. Add -cuda."))
            + (transfers.has(GpuFigure.BYTES)
                ? ""
                : " The log gives no bytes, so there is no bandwidth."));
    Category kernels = new Category(gpu, SpanSite.Kind.KERNEL, GpuFigure.TOTAL);
    double ratio = total(transfers) / total(kernels);
    if (ratio > 1 && Double.isFinite(ratio)) {
      notes.add(
          "Transfers take "
              + Numbers.value(ratio, "")
              + " times as long as kernels. Keep arrays on the device between kernels, as an"
              + " enclosing data region does.");
    }
    return notes;
  }

  static double total(Category category) {
    return category.rows.stream()
        .mapToDouble(row -> category.value(GpuFigure.TOTAL, row))
        .filter(Double::isFinite)
        .sum();
  }

  private List<String> ofConstructs(Category constructs) {
    if (gpu.isTimingData()) {
      List<String> notes = new ArrayList<>();
      notes.add(
          "Kernels do not nest on the device, so no kernel's time includes another's. \"listed"
              + " under it\" is a region's own kernels and transfers."
              + (constructs.has(GpuFigure.TOTAL)
                  ? " A region's total is the host's, and includes the regions within it; the log"
                      + " cannot tell which those are, so it gives no exclusive time."
                  : " The log cannot tell which regions lie within others, so it gives no inclusive"
                      + " time; jcollect -openacc does."));
      if (constructs.rows.stream()
          .anyMatch(row -> row.site().name().equals("data region") && row.count() % 2 == 0)) {
        notes.add(
            "Since 2015 the runtime counts a data region's entry and its exit, so 2 calls may be"
                + " one pass.");
      }
      return notes;
    }
    if (!gpu.isLog()) {
      return List.of(
          "These are the host's times. total is inclusive; share, and self where it differs, leave"
              + " out the launches, transfers and waits within. A data region is timed at its entry"
              + " and its exit, not between.");
    }
    return List.of(
        constructs.has(GpuFigure.SELF)
            ? "These are the host's times, and exclusive: each leaves out the constructs within it."
                + " The log cannot tell inclusive times. acc_wait is mostly the time of the"
                + " kernels that it waited for."
            : "These are the host's times, and inclusive, so nested constructs count twice. The log"
                + " cannot tell exclusive times.");
  }
}
