/**
 * What can be measured: standard events, their codes on each processor family, sets, built-in
 * metrics, and the user's own definitions. It never looks at the machine; the collector does.
 */
package jcollect.events.catalog;
