/** The profile file, as {@code docs/profile-format.md} lays it down. It judges no figures. */
package jcollect.events.store;
