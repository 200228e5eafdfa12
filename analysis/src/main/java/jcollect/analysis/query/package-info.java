/**
 * Filters, groups and sorts a profile's samples ({@code Grouping}) and span totals ({@code
 * SpanQuery}) by the same keys, and works out metrics. Presentation is {@code report}'s.
 */
package jcollect.analysis.query;
