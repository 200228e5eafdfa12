/**
 * The visual profiler: one page that needs no server. This packs what the queries and reports give;
 * the script among this package's resources sorts, filters and draws it.
 */
@org.jspecify.annotations.NullMarked
package jcollect.analysis.html;
