package jcollect.profile;

/**
 * A sampled source file as it was during the run.
 *
 * @param text every byte of the file, decoded by {@code OsText}
 * @param newerThanBinary whether it was edited after the build, so that lines may have moved
 */
public record SourceText(String path, String text, boolean newerThanBinary) {}
