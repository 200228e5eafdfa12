package jcollect.analysis.html;

import java.util.List;
import java.util.function.Consumer;
import jcollect.analysis.listing.Disassembler;
import jcollect.analysis.report.ProfileReport;
import jcollect.events.formula.MetricBook;
import jcollect.events.profile.SampleBatch;

/**
 * A profile that a page shows.
 *
 * @param name what the user called it
 * @param report of the whole profile, and so kept to no routine
 * @param samples passes on once more the samples that the report summed
 * @param disassembler for the instructions of processors other than x86
 */
public record ShownProfile(
    String name,
    ProfileReport report,
    MetricBook metrics,
    Consumer<Consumer<SampleBatch>> samples,
    Disassembler disassembler,
    List<Section> sections) {}
