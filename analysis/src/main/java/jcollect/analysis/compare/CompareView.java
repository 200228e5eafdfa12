package jcollect.analysis.compare;

import java.util.List;
import java.util.OptionalDouble;
import jcollect.analysis.match.Rename;
import jcollect.analysis.report.View;

/**
 * What {@code jprof compare} was asked for, beyond what every table takes.
 *
 * @param threshold the fraction within which a change is none; absent for the usual ones
 * @param source whether to show the source of the routines that changed most
 */
public record CompareView(
    View view, List<Rename> renames, OptionalDouble threshold, List<Gate> gates, boolean source) {}
