package jcollect.query;

import jcollect.profile.CodeModule;
import jcollect.profile.Context;
import jcollect.profile.Frame;

/**
 * One group of samples. The frame, module and context are those of one of its members, and so stand
 * for the group only as far as it was grouped by them.
 */
public record Row(Frame frame, CodeModule module, Context context, Counts counts) {}
