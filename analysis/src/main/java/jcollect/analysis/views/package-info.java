/**
 * The views of one profile, and their registry, {@code Views}. A view chooses what is said and
 * where; the figures come from the reports that it calls, and {@code cli} prints them.
 */
package jcollect.analysis.views;
