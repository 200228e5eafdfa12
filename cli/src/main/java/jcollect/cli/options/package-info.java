/** The parser of options, and the options that both commands take. */
package jcollect.cli.options;
