/**
 * The library that is preloaded into the program ({@code src/main/c/agent}): building it, setting
 * it up, and reading what its threads write. What it should do there, extensions decide.
 */
package jcollect.collector.agent;
