package jcollect.analysis.views;

import java.util.ArrayList;
import java.util.List;
import jcollect.analysis.query.Dataset;

/** The one list of views, from which jprof, its help, the closing summary and the page are made. */
public final class Views {
  /** What jprof shows when no view is named. */
  public static final ProfileView OVERVIEW = new OverviewView();

  /** The others, in the order of {@code jprof -help}. */
  public static final List<ProfileView> ALL =
      List.of(
          new BoundsView(),
          new SourceCodeView(),
          new AdviceView(),
          new ReuseView(),
          new GpuView(),
          new OpenMpView(),
          new MpiView(),
          new CallsView(),
          new ElapsedView());

  /** The orders in which views stand together. One that is not named follows those that are. */
  public enum Order {
    /** Of the page's sections and findings. */
    PAGE("bounds", "openmp", "mpi", "gpu", "advise", "elapsed"),
    /** Of the categories of {@code jprof -i}. */
    PGPROF("gpu", "calls", "elapsed", "openmp", "mpi"),
    /** Of the lines of the closing summary. */
    CLOSING("openmp", "mpi", "elapsed", "gpu"),
    /** Of preference, for the one command that the closing summary suggests. */
    SUGGESTION("mpi", "openmp", "advise", "gpu", "elapsed", "calls", "bounds");

    @SuppressWarnings("ImmutableEnumChecker") // It is an unmodifiable list.
    private final List<String> first;

    Order(String... first) {
      this.first = List.of(first);
    }

    /** Those of the views that apply to a profile, in this order. */
    public List<ProfileView> applying(List<ProfileView> views, Dataset data) {
      List<ProfileView> applying = new ArrayList<>();
      for (ProfileView view : of(views)) {
        if (view.appliesTo(data)) {
          applying.add(view);
        }
      }
      return applying;
    }

    public List<ProfileView> of(List<ProfileView> views) {
      List<ProfileView> ordered = new ArrayList<>();
      for (String name : first) {
        for (ProfileView view : views) {
          if (view.name().equals(name)) {
            ordered.add(view);
          }
        }
      }
      for (ProfileView view : views) {
        if (!first.contains(view.name())) {
          ordered.add(view);
        }
      }
      return ordered;
    }
  }

  private Views() {}
}
