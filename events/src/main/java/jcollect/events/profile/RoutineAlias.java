package jcollect.events.profile;

/**
 * Another name by which a user may know a routine: its symbol, an alias, a Fortran {@code ENTRY},
 * or the name under which the loader chose it.
 *
 * @param fullName that of the routine's frames
 */
public record RoutineAlias(String alias, String fullName) {}
