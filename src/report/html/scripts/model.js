// Reads what chart_data.c wrote, and adds it up over steps of time.
/* global REASONS */

/**
 * @typedef {{from: number, to: number}} Span
 * @typedef {{at: number, reading: number, zone: number | null}} Setting
 * @typedef {{name: string, words: string}} Reason
 * @typedef {object} Mark The longest of `count` stops, which start from `first` to `last`.
 * @property {string} type
 * @property {number} at
 * @property {number} ns
 * @property {number | null} date
 * @property {number} line 0 if only its length is known
 * @property {string} file
 * @property {string} kind
 * @property {string} title
 * @property {Reason} reason
 * @property {number} reasonNs
 * @property {number | null} before
 * @property {number | null} after
 * @property {number} count
 * @property {number} totalNs
 * @property {number} first
 * @property {number} last
 * @property {[string, number][]} phases
 * @typedef {Span & Record<"peak" | "after" | "old" | "capacity" | "live" | "allocated" | "promoted" | "allocationNs", number | null>
 *   & {stopped: [Reason, number][]}} Point
 * @typedef {{type: string, width: number, marks: Mark[]}} Stops
 * @typedef {ReturnType<typeof readRun>} Run
 */

/** @type {Reason[]} */
// @ts-ignore: page.c writes REASONS ahead of the scripts
const REASON_LIST = REASONS.map(([name, words]) => ({ name, words }));

/** @type {<T>(numbers: number[], name: (index: number) => T) => [T, number][]} */
const pairsOf = (numbers, name) => numbers.filter((_, i) => i % 2 === 0).map((key, i) => [name(key), numbers[2 * i + 1]]);

/** @type {(numbers: number[]) => number} */
const sumOf = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

/** @type {(numbers: (number | null)[]) => number} */
const mostOf = (numbers) => numbers.reduce((/** @type {number} */ most, number) => Math.max(most, number || 0), 0);

/** @type {(a: Span, b: Span) => number} */
const overlap = (a, b) => Math.max(0, Math.min(a.to, b.to) - Math.max(a.from, b.from));

/** @type {(data: any, type: string, row: number[]) => Mark} */
function readMark({ begin, names, clock }, type, row) {
	const [at, ns, date, line, file, kind, name, cause, reason, reasonNs, before, after, count, ...rest] = row;
	const [totalNs, first, last] = count > 1 || !line ? rest.splice(0, 3) : [ns, at, at];
	return {
		type, ns, line, reasonNs, before, after, count, totalNs,
		at: begin + at, first: begin + first, last: begin + last,
		date: date === null ? null : (Math.floor(clock[0][1] / 1000) + date) * 1000,
		file: names[file], kind: names[kind], reason: REASON_LIST[reason],
		title: (names[name] || type) + (cause ? ` (${names[cause]})` : ""),
		phases: pairsOf(rest, (index) => names[index]),
	};
}

/** @param {string} json */
function readRun(json) {
	const data = JSON.parse(json);
	const begin = Number(data.begin);
	const end = begin + Math.max(1, data.length);
	const pointWidth = data.pointWidth / 1000;
	/** @type {(key: string) => number[][]} */
	const rows = (key) => data[key];
	return {
		begin, end, pointWidth,
		isDated: Boolean(data.isDated),
		isUptime: Boolean(data.isUptime),
		hasThroughput: Boolean(data.hasThroughput),
		hasHindsight: Boolean(data.hasHindsight),
		allocationIsLowerBound: Boolean(data.allocationIsLowerBound),
		inputs: String(data.names[data.inputs]),
		/** @type {Setting[]} */
		clock: rows("clock").map(([at, reading, zone]) => ({ at: begin + at, reading, zone })),
		gaps: rows("gaps").map(([from, to]) => ({ from: begin + from, to: begin + to })),
		leak: rows("leak").map(([at, bytes]) => [begin + at, bytes]),
		/** @type {Point[]} */
		points: rows("points").map(([at, peak, after, old, capacity, live, allocated, promoted, allocationNs, ...rest]) => ({
			from: Math.max(begin, begin + at), to: Math.min(end, begin + at + pointWidth),
			peak, after, old, capacity, live, allocated, promoted, allocationNs,
			stopped: pairsOf(rest, (index) => REASON_LIST[index]),
		})),
		/** @type {Stops[]} */
		stops: ["pause", "stall", "safepoint"].map((type, i) => ({
			type, width: data.stops[i].width / 1000,
			marks: data.stops[i].rows.map((/** @type {number[]} */ row) => readMark(data, type, row)),
		})),
	};
}

/** @type {(mark: Mark) => Span} */
const spanOf = (mark) => ({ from: mark.at, to: mark.at + mark.ns / 1000 });

/**
 * Those with a stop that reaches into the view.
 * @type {(marks: Mark[], view: Span) => Mark[]}
 */
const marksIn = (marks, view) =>
	marks.filter((mark) => mark.first <= view.to && Math.max(mark.last, spanOf(mark).to) >= view.from);

/**
 * About `most` steps that cover the view. Each is a whole number of the log's own slices, which
 * are `width` long, so no slice is shared out by guesswork.
 * @type {(run: Run, view: Span, width: number, most: number) => {width: number, spans: Span[]}}
 */
function stepsOf(run, view, width, most) {
	while ((view.to - view.from) / width > most) {
		width *= 2;
	}
	const spans = [];
	for (let at = Math.floor(view.from / width) * width; at < view.to; at += width) {
		spans.push({ from: Math.max(at, run.begin), to: Math.min(at + width, run.end) });
	}
	return { width, spans };
}

/** @type {(run: Run, span: Span) => Point[]} */
const pointsIn = (run, span) =>
	run.points.filter((point) => point.from >= span.from && (point.from < span.to || span.to === run.end));

/**
 * The time paused within a step, and the share outside it; that is null where the log has a gap.
 * @type {(run: Run, pauses: Mark[], span: Span) => {pausedNs: number, share: number | null}}
 */
function throughputIn(run, pauses, span) {
	const logged = span.to - span.from - sumOf(run.gaps.map((gap) => overlap(gap, span)));
	const paused = sumOf(pauses.map((mark) =>
		overlap(spanOf(mark), span) + (mark.first >= span.from && mark.first < span.to ? (mark.totalNs - mark.ns) / 1000 : 0)));
	return { pausedNs: paused * 1000, share: logged > 0 ? 100 * Math.max(0, 1 - paused / logged) : null };
}

/** @type {(points: Point[]) => Map<Reason, number>} */
function stoppedIn(points) {
	const sums = new Map();
	for (const [reason, ns] of points.flatMap((point) => point.stopped)) {
		sums.set(reason, (sums.get(reason) || 0) + ns);
	}
	return sums;
}
