/**
 * Runs probes: libraries that follow something inside the measured program. This package builds
 * them on the runtime of {@code src/main/c/probe}, gives them a folder, puts them into the program,
 * and has their files read. What each one records is left to its own package.
 */
package jcollect.collector.probe;
