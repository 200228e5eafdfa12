/** Where words and files go: standard output and error, saved files, and the browser. */
package jcollect.cli.output;
