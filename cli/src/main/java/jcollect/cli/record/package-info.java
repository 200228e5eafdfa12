/** The command that records. The measuring itself is done in {@code collector}. */
package jcollect.cli.record;
