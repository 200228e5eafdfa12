package jcollect.events.catalog;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import jcollect.events.base.Names;
import jcollect.events.base.UserError;

/**
 * Which family a processor belongs to, from {@code processors.tsv}, and which model stands for it
 * in the simulator, from {@code models.tsv}.
 */
public final class Processors {
  private static final String ANY = "*";
  private static final List<Row> ROWS = load("processors.tsv");

  private Processors() {}

  private record Row(String family, String vendor, String cpuFamily, String models, String pmu) {
    boolean matches(CpuId cpu, String pmuName) {
      return (vendor.equals(ANY)
              || vendor.equalsIgnoreCase(cpu.vendor())
              || (vendor.equals("arm") && cpu.isArm()))
          && (cpuFamily.equals(ANY) || includes(cpuFamily, cpu.family()))
          && (pmu.equals(ANY) || pmu.equals(pmuName))
          && (models.equals(ANY) || includes(models, cpu.model()));
    }

    private static boolean includes(String ranges, int value) {
      for (String range : ranges.split(",")) {
        String[] ends = range.split("-");
        if (value >= Integer.decode(ends[0]) && value <= Integer.decode(ends[ends.length - 1])) {
          return true;
        }
      }
      return false;
    }
  }

  /** The family of the cores behind one PMU. There always is one: the last row takes anything. */
  public static Family identify(CpuId cpu, String pmuName) {
    for (Row row : ROWS) {
      if (row.matches(cpu, pmuName)) {
        return new Family(row.family());
      }
    }
    throw new IllegalStateException("processors.tsv lacks its last row");
  }

  public static List<Family> families() {
    return ROWS.stream().map(Row::family).distinct().map(Family::new).toList();
  }

  /** The families that a user means by a name or an alias: two for a hybrid chip. */
  public static List<Family> named(String name) {
    List<Family> found = withName(name);
    if (found.isEmpty()) {
      List<String> known =
          families().stream().flatMap(family -> names(family).stream()).distinct().toList();
      String all = String.join(", ", families().stream().map(Family::id).toList());
      throw new UserError(
          "unknown processor '" + name + "'",
          "the catalogue has no family of that name",
          Names.suggest(name, known, "choose from " + all));
    }
    return found;
  }

  /** Like {@link #named}, but none if the name is unknown. */
  public static List<Family> withName(String name) {
    List<Family> found = new ArrayList<>();
    for (Family family : families()) {
      if (names(family).stream().anyMatch(each -> bare(each).equals(bare(name)))) {
        found.add(family);
      }
    }
    return found;
  }

  private static List<String> names(Family family) {
    List<String> names = new ArrayList<>(List.of(family.id()));
    names.addAll(family.aliases());
    return names;
  }

  /** There always is one: the last row is the general model. */
  public static ProcessorModel modelOf(CpuId cpu) {
    return new ProcessorModel(
        load("models.tsv").stream()
            .filter(row -> row.matches(cpu, ANY))
            .findFirst()
            .orElseThrow()
            .family());
  }

  public static List<ProcessorModel> models() {
    return load("models.tsv").stream().map(row -> new ProcessorModel(row.family())).toList();
  }

  /** The model that a user means by a name or an alias. */
  public static ProcessorModel modelNamed(String name) {
    List<ProcessorModel> models = models();
    Set<String> known = new LinkedHashSet<>();
    for (ProcessorModel model : models) {
      List<String> names = new ArrayList<>(List.of(model.id()));
      names.addAll(model.aliases());
      known.addAll(names);
      if (names.stream().anyMatch(each -> bare(each).equals(bare(name)))) {
        return model;
      }
    }
    String all = String.join(", ", models.stream().map(ProcessorModel::id).toList());
    throw new UserError(
        "cannot simulate the processor '" + name + "'",
        "the catalogue has no model of that name",
        Names.suggest(name, known, "choose from " + all));
  }

  /** The model that has a family's name or alias, if there is one. */
  public static Optional<ProcessorModel> modelOfFamily(String family) {
    return models().stream()
        .filter(
            model ->
                !family.isEmpty()
                    && (bare(model.id()).equals(bare(family)) || model.aliases().contains(family)))
        .findFirst();
  }

  private static String bare(String name) {
    return Names.key(name).replaceAll("[-_ ]", "");
  }

  private static List<Row> load(String file) {
    List<Row> rows = new ArrayList<>();
    for (String line : DataFile.lines(file)) {
      String[] fields = line.split("\t");
      rows.add(new Row(fields[0], fields[1], fields[2], fields[3], fields[4]));
    }
    return rows;
  }
}
