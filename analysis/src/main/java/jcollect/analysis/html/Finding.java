package jcollect.analysis.html;

/**
 * Something worth a look.
 *
 * @param topic a word or two
 * @param link the view that holds the evidence, with its parameters: {@code threads?routine=3}
 */
public record Finding(String topic, String text, String link) {}
