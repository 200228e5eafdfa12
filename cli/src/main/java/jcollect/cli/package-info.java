/** Options, wiring, printing and exit status. Nothing else prints, and nothing else exits. */
package jcollect.cli;
