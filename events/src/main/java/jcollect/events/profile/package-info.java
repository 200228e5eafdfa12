/**
 * What was measured: the one model between every source and every view. Rows refer to one another
 * by their index in the profile's lists. The file that holds them is {@code store}'s business.
 */
package jcollect.events.profile;
