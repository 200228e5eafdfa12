package jcollect.record;

import java.util.List;
import jcollect.profile.Diagnostic;
import jcollect.profile.Metric;

/**
 * What will be recorded, and how.
 *
 * @param lead the event or metric that the recording is made for
 * @param metrics the definitions to store
 * @param notes what was left out or substituted
 */
public record Plan(
    Engine engine, List<String> sets, String lead, List<Metric> metrics, List<Diagnostic> notes) {}
