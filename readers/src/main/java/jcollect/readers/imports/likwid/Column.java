package jcollect.readers.imports.likwid;

import java.util.function.ToDoubleBiFunction;
import jcollect.events.profile.Measure;

/**
 * One measure of the profile.
 *
 * @param weight what a region has on its thread of that index; NaN or negative if it is unknown
 */
record Column(Measure measure, ToDoubleBiFunction<Region, Integer> weight) {}
