package jcollect.events.profile;

/**
 * How one source file was compiled, as debug information or CCFF records it.
 *
 * @param producer the compiler with its version, and then its flags if they are recorded
 */
public record Compilation(String file, String producer) {}
