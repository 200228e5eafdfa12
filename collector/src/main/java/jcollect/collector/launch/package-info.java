/**
 * Starts the program as if jcollect were not there, passes signals on, and learns how it ended.
 * What is measured meanwhile is the engines' business.
 */
package jcollect.collector.launch;
