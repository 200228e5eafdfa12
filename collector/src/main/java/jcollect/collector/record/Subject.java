package jcollect.collector.record;

import jcollect.collector.launch.Command;

/** A command, which of its processes matter, and where its profile goes. */
public record Subject(Command command, ProgramFilter filter, OutputFile output) {}
