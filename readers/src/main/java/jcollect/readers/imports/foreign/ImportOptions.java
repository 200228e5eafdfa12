package jcollect.readers.imports.foreign;

import jcollect.events.base.Environment;

/**
 * What a foreign file does not say. Text that was not given is empty.
 *
 * @param cpu the catalogue's name for the processor
 * @param symfs a folder that stands for the recorded machine's root
 * @param kallsyms a copy of the recorded machine's {@code /proc/kallsyms}
 * @param stacks false if only each sample's own instruction will be looked at
 * @param inlining false to take routines from symbols, and read only the line table
 */
public record ImportOptions(
    String cpu,
    String symfs,
    String kallsyms,
    boolean stacks,
    boolean inlining,
    boolean keepSource,
    Environment environment) {}
