// The data that the Java package writes. A column of whole numbers is its offset and its length.

/** @typedef {[number, number]} Column */
/** @typedef {{value: number, text?: string, whole?: boolean, share?: number | null, low?: number, high?: number}} Quantity */
/** @typedef {string | Quantity | null} Cell */
/** @typedef {Record<string, Record<number, Quantity | null>>} Estimates */
/** @typedef {{weights: Column, samples: Column, estimates: Estimates}} PackedSums */
/** @typedef {{name: string, role: string, unit: string, uncertain: boolean}} Heading */
/** @typedef {{title: string, columns: Heading[], rows: Cell[][], things: Thing[], footnotes: string[]}} Table it has a thing for each row, or none */
/** @typedef {{shape: string, table: Table, more: Table | null, place: Thing | null, bytes: string}} Panel */
/** @typedef {{id: string, title: string, summary: string[], caveats: {level: string, text: string}[], panels: Panel[]}} Section */
/** @typedef {{routine: Column, file: Column, line: Column, sums: PackedSums}} Places */
/** @typedef {number | string | {0: string, 1: FormulaTree, 2: FormulaTree}} FormulaTree a number, a name, or an operator with its operands */
/** @typedef {{digest: string, missed: boolean, words: [string, string, string][], more: number}} Remarks */
/** @typedef {{lines: string[], remarks: Record<number, Remarks | undefined>}} Source */

/**
 * What can be selected, or linked to. Each view takes the fields that it knows.
 *
 * @typedef {object} Thing
 * @property {number} [routine]
 * @property {number} [file]
 * @property {number} [line]
 * @property {number} [loop] the depth of the loop that starts on that line; 0 for the code outside loops
 * @property {number} [site] a region, a kernel, or another thing that is timed
 * @property {number} [thread]
 * @property {string} [instruction] its symbol and its offset
 * @property {string} [path] in a call tree
 * @property {string} [row] a table, and one of its rows
 * @property {number} [span] of the timeline
 * @property {number} [sample] likewise
 */

/**
 * @typedef {object} FigureFacts
 * @property {string} name
 * @property {string} unit
 * @property {string} topic
 * @property {string} about
 * @property {boolean} uncertain
 * @property {boolean} featured
 * @property {boolean} known
 * @property {string} [formula] of a metric
 * @property {string} [basis] of an event
 * @property {string | null} [exposed] of a level's misses: the event that has those which no prefetch covered
 * @property {boolean} [estimated] whether it is worked out from windows, and so has no samples
 * @property {boolean} [stretch] whether a sample is a stretch of time that ends when it is taken
 * @property {number | null} [total] of an event
 * @property {number | null} [scale] what a weight of 1 comes to
 */

/**
 * @typedef {object} Listing
 * @property {string} name
 * @property {string} title
 * @property {string} address
 * @property {number[]} routines
 * @property {string[]} texts
 * @property {Column} offset
 * @property {Column} target
 * @property {Column} file
 * @property {Column} line
 * @property {PackedSums} sums
 */

/** @typedef {{kind: string, label: string, name: string, file: string, site: number}} SpanSite its site is negative unless a table has a row for it */
/** @typedef {{nodes: number[], sums: PackedSums}} RegionCalls */
/** @typedef {{name: string, place: Thing & {side: number}, level: number, leads: boolean} & Record<"time" | "intensity" | "performance" | "share", number>} RoofPoint */
/**
 * @typedef {{levels: {name: string, bandwidth: number}[], peak: number, hasSingles: boolean, points: RoofPoint[],
 *   moves: number[][], captions: string[], legend: string, warnings: string[]}} Roofline
 */
/** @typedef {{sites: SpanSite[], moreLanes: string[]} & Record<"site" | "lane" | "step" | "length", Column>} Spans */
/**
 * @typedef {{start: number, end: number, scales: (number | null)[], notes: string[], rangeNotes: string[], spans: Spans}
 *   & Record<"sites" | "measure" | "lane" | "site" | "step" | "weight" | "observations", Column>} Timeline
 */

/**
 * @typedef {object} ProfileData
 * @property {string} name
 * @property {string} command
 * @property {string[]} badges the bases of its figures, and whether it is partial
 * @property {string[]} limits the parts of the run that it is kept to
 * @property {string} part of the run, as -from, -to and -region chose it; or empty
 * @property {(Thing & {kind: string, name: string})[]} sites
 * @property {Roofline | null} roofline
 * @property {string[]} files
 * @property {Record<string, string>} missing
 * @property {string | null} textLeftOut why some files' text is not in the page
 * @property {boolean} skids
 * @property {{columns: FigureFacts[], lead: number, sort: string, leadingEvent: number, askedEvent: number, constants: Record<string, number | null>,
 *   formulas: Record<string, FormulaTree>, aliases: Record<string, number>, fewestSamples: number, total: PackedSums}} figures
 * @property {{names: string[], fullNames: string[], unsampled: number, system: number[], sums: PackedSums}
 *   & Record<"file" | "module" | "callFile" | "callLine", Column>} routines
 * @property {Places & {loop: Column}} lines
 * @property {Places & {last: Column, depth: Column, remarks: Record<number, Remarks | undefined>, inclusive: PackedSums}} loops
 * @property {{names: string[], groups: string[], numbers: number[], tids: number[], unsampled: number[], sums: PackedSums,
 *   lengths: Column, threads: Column, amounts: Column}} threads
 * @property {{parent: Column, routine: Column, sums: PackedSums, caveats: string[],
 *   regions: Record<number, RegionCalls | undefined>} | null} calls
 * @property {{noun: string, names: string[], numbers: number[], ofThread: number[]}} peers those among whom work could be even
 * @property {number} warnings how many
 * @property {Record<number, Source | undefined>} sources
 * @property {Listing[]} symbols
 * @property {Timeline | null} timeline
 * @property {Section[]} sections
 */

/**
 * @typedef {{name: string, values: (number | null)[], texts: string[], runs: (number | null)[][], note?: string, places?: (Thing | null)[]}
 *   & Record<"change" | "low" | "high", number | null> & Record<"percent" | "interval" | "verdict" | "evidence", string>} Change
 */
/** @typedef {{rows: Change[], hidden: number}} Changes */
/** @typedef {{featured: boolean, basis: string, total: Change, changes: Changes[]}} Compared it has changes for each grouping, or none */
/** @typedef {{kind: string, counts: string[], values: (number | null)[], lines: number[], text: string}} DiffRow */
/** @typedef {{title: string, file: string, footnotes: string[], rows: DiffRow[]}} Diff */
/** @typedef {{lead: string, quantities: Compared[], diffs: Diff[], groupings: string[], by: string, roofline: Roofline | null}} Comparison */
/**
 * @typedef {{outcome: string, excerpt?: {first: number, lines: string[]}} & Record<"routine" | "file" | "remedy" | "detail", string | null>
 *   & Record<"line" | "before" | "after" | "change" | "low" | "high", Cell>} Candidate
 */
/** @typedef {{patch: string, bytes: string, before?: number, after?: number, runs?: number, candidates: Candidate[], notes: string[]}} Tuning */
/** @typedef {{title: string, profiles: ProfileData[], comparison?: Comparison, tuning?: Tuning, report?: Section}} PageData */

export {};
