/**
 * The files that users get: profiles, folders of ranks, pages and exports. It decides what a new
 * file may replace, which name it takes and who may read it, and leaves the content to others.
 */
package jcollect.events.output;
