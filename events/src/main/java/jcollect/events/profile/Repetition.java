package jcollect.events.profile;

import java.util.List;

/**
 * One finished run of a repeated command. Its processes follow those of the run before; any that
 * follow the last repetition's belong to a run that did not finish.
 *
 * @param processesSoFar how many of the profile's processes are its own or earlier runs'
 * @param simulated whether it has the simulated measures, or all the others
 */
public record Repetition(
    int processesSoFar, boolean simulated, Ending ending, List<Total> totals) {}
