package jcollect.profile;

/**
 * A process while it runs one program: an {@code exec} begins another.
 *
 * @param program the executable's path, or the kernel's short name for it where that is unknown
 * @param selected false for the wrapper's other commands under {@code -exe}
 */
public record ProcessImage(int pid, String program, boolean selected) {}
