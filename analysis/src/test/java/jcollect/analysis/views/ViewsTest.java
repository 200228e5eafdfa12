package jcollect.analysis.views;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import jcollect.analysis.query.Dataset;
import jcollect.analysis.render.Report;
import jcollect.analysis.render.Table;
import jcollect.analysis.report.Finding;
import jcollect.events.base.UserError;
import org.junit.jupiter.api.Test;

class ViewsTest {
  /** A view that says no more than it must, and one finding or two. */
  private record Tiny(boolean applies) implements ProfileView {
    @Override
    public String name() {
      return "tiny";
    }

    @Override
    public String about() {
      return "A view for tests";
    }

    @Override
    public String description() {
      return about() + ".\n";
    }

    @Override
    public boolean appliesTo(Dataset data) {
      return applies;
    }

    @Override
    public Report report(Subject subject, Arguments arguments) {
      Table table = new Table("Tiny table", List.of(), List.of(), List.of());
      return subject.report().around(() -> List.of(table), () -> table, List.of());
    }

    @Override
    public List<Finding> findings(Subject subject) {
      return Stream.of("First.", "Second.")
          .map(text -> new Finding("Tiny", text, new Finding.InSection(name())))
          .toList();
    }
  }

  private static List<ProfileView> with(ProfileView view) {
    return Stream.concat(Views.ALL.stream(), Stream.of(view)).toList();
  }

  private static List<String> names(List<ProfileView> views) {
    return views.stream().map(ProfileView::name).toList();
  }

  private static List<String> closing(Saved profile, boolean quiet, List<ProfileView> views) {
    List<String> sentences = new ArrayList<>();
    ClosingSummary.of(
        profile, profile.data(), quiet, views, part -> sentences.addAll(part.sentences()));
    return sentences;
  }

  private static List<String> categories(
      Saved profile, Categories.Wanted wanted, List<ProfileView> views) {
    return Categories.of(profile.subject(), wanted, Arguments.NONE, views).tables().get().stream()
        .map(Table::title)
        .toList();
  }

  @Test
  void namesAndLinesOfHelpAreAsTheManualPagesNeedThem() {
    assertEquals(Views.ALL.size(), Set.copyOf(names(Views.ALL)).size());
    for (ProfileView view : Views.ALL) {
      assertTrue(view.name().matches("[a-z]+"), view.name());
      assertTrue(view.about().matches("[A-Z].{9,75}"), view.about());
      assertTrue(view.description().endsWith(".\n"), view.description());
    }
  }

  @Test
  void everyOrderHasEachViewOnceAndANewOneLast() {
    List<ProfileView> views = with(new Tiny(true));
    for (Views.Order order : Views.Order.values()) {
      List<ProfileView> ordered = order.of(views);
      assertEquals(views.size(), ordered.size());
      assertEquals(Set.copyOf(views), Set.copyOf(ordered));
      assertEquals("tiny", ordered.get(views.size() - 1).name());
    }
  }

  @Test
  void viewsApplyToWhatWasRecordedForThem() {
    Function<Saved, List<String>> applying =
        profile -> names(Views.Order.PAGE.applying(Views.ALL, profile.data()));
    assertEquals(
        List.of("openmp", "gpu", "advise", "elapsed", "calls"), applying.apply(Saved.SAMPLED));
    assertTrue(applying.apply(Saved.SIMULATED).contains("advise"));
    assertEquals("mpi", applying.apply(Saved.RANKS).get(0));
    assertEquals(List.of(), applying.apply(Saved.PLAIN));
  }

  @Test
  void aNewViewHasItsLineItsCategoryAndItsSection() {
    Tiny tiny = new Tiny(true);
    assertEquals(
        List.of(
            "wrote promises/generated.out (exit status 0)",
            "First.",
            "next: jprof tiny promises/generated.out"),
        closing(Saved.PLAIN, false, with(tiny)));
    assertEquals(
        List.of("Tiny table"), categories(Saved.PLAIN, Categories.Wanted.ALL_BUT_CPU, with(tiny)));
    Section section = tiny.section(Saved.PLAIN.subject()).orElseThrow();
    assertEquals(
        List.of("tiny", "Tiny", "Tiny table"),
        List.of(section.id(), section.title(), section.panels().get(0).table().title()));
  }

  @Test
  void aViewThatDoesNotApplyOrIsNotWantedAddsNothing() {
    assertEquals(
        closing(Saved.PLAIN, false, Views.ALL), closing(Saved.PLAIN, false, with(new Tiny(false))));
    assertEquals(List.of(), closing(Saved.PLAIN, true, with(new Tiny(true))));
    assertThrows(
        UserError.class,
        () -> categories(Saved.PLAIN, Categories.Wanted.ALL_BUT_CPU, with(new Tiny(false))));
    assertFalse(
        categories(Saved.PLAIN, Categories.Wanted.ONLY_CPU, with(new Tiny(true)))
            .contains("Tiny table"));
  }

  @Test
  void theMostParticularViewIsSuggested() {
    Map.of(Saved.SAMPLED, "openmp", Saved.SIMULATED, "advise", Saved.RANKS, "mpi")
        .forEach(
            (profile, view) -> {
              List<String> said = closing(profile, false, with(new Tiny(true)));
              assertTrue(
                  said.get(said.size() - 1).startsWith("next: jprof " + view + " "),
                  said.toString());
            });
  }

  @Test
  void everyFindingLeadsToItsViewsSection() {
    List<String> topics = new ArrayList<>();
    for (Saved profile : List.of(Saved.SAMPLED, Saved.SIMULATED, Saved.RANKS)) {
      Subject subject = profile.subject();
      for (ProfileView view : Views.Order.PAGE.applying(Views.ALL, subject.data())) {
        for (Finding finding : view.findings(subject)) {
          Section section = view.section(subject).orElseThrow();
          List<Finding.Target> within =
              new ArrayList<>(List.of(new Finding.InSection(section.id())));
          section
              .panels()
              .forEach(
                  panel -> within.add(new Finding.InTable(section.id(), panel.table().title())));
          assertTrue(within.contains(finding.target()), finding::toString);
          topics.add(finding.topic());
        }
      }
    }
    assertEquals(List.of("OpenMP", "Advice", "MPI"), topics.stream().distinct().toList());
  }
}
