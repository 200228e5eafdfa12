package jcollect.collector.hazard;

/**
 * A reason not to run a program under Valgrind.
 *
 * @param cause a clause, such as "a.out computes in long double, which Valgrind rounds"
 * @param remedy how to make a copy that can be simulated
 * @param certain whether Valgrind cannot even start it, so that insisting is of no use
 */
public record Hazard(String cause, String remedy, boolean certain) {}
