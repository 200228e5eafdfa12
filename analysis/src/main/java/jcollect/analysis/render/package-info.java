/**
 * Reports as typed cells, and their four forms: text, Markdown, CSV and JSON. What goes into a
 * report is decided in {@code report}; nothing here adds a figure or drops a caveat.
 */
package jcollect.analysis.render;
