package jcollect.events.catalog;

import static jcollect.testing.Texts.assertContains;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import jcollect.events.formula.Constant;
import jcollect.events.formula.FormulaParser;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.Metric;
import org.junit.jupiter.api.Test;

class CatalogTest {
  @Test
  void everyEntrySaysWhatItCountsAndWhereItIsFrom() {
    for (Family family : Processors.families()) {
      for (StandardEvent event : StandardEvent.all()) {
        family
            .entry(event.name())
            .ifPresent(
                entry -> {
                  assertTrue(entry.about().endsWith("."), family.id() + " " + event.name());
                  assertContains(entry.source(), ";");
                });
      }
      for (Metric metric : family.metrics()) {
        for (String name : FormulaParser.parse(metric.formula()).names()) {
          assertTrue(
              family.entry(name).isPresent() || Constant.named(name).isPresent(),
              family.id() + " " + name);
        }
      }
    }
  }

  @Test
  void noInnerLevelStandsUnderALastLevelName() {
    for (Family family : Processors.families()) {
      String generic = family.meaningOf(GenericEvent.find("cache-misses").orElseThrow());
      boolean intel = family.name().contains("Intel");
      assertEquals(intel, generic.equals("LLC_MISSES"), family.id());
      for (String last : List.of("LLC_REFS", "LLC_MISSES")) {
        family
            .entry(last)
            .ifPresent(
                entry -> {
                  assertFalse(entry.code().isGeneric(), family.id());
                  // L2 is the A64FX's last level.
                  assertEquals(
                      family.id().equals("a64fx") ? last.replace("LLC", "L2") : last,
                      family.meaningOf(entry.code()));
                });
      }
    }
  }

  @Test
  void builtInMetricsAndSetsNameOnlyStandardEvents() {
    Catalog catalog = new Catalog(List.of());
    MetricBook book = catalog.metrics(List.of());
    for (Metric metric : book.all()) {
      book.derive(metric, name -> false)
          .inputs()
          .forEach(name -> assertTrue(StandardEvent.find(name).isPresent(), name));
    }
    for (EventSet set : catalog.sets()) {
      set.events().forEach(name -> assertTrue(StandardEvent.find(name).isPresent(), name));
      set.simulated()
          .forEach(
              name -> assertTrue(StandardEvent.find(name).orElseThrow().canBeSimulated(), name));
    }
  }
}
