/** The command that reads profiles. What it shows of them is built in {@code analysis}. */
package jcollect.cli.jprof;
