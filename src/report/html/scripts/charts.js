// What each chart shows of a view, and what it reads at an instant.

/**
 * @typedef {{span: Span, lines: string[], command?: string, mark?: Mark}} Reading
 * @typedef {{shape: string, ink: string, path: string, label?: string}} Layer
 * @typedef {object} Chart
 * @property {string} name
 * @property {string} title
 * @property {Scale} scale
 * @property {Layer[]} layers
 * @property {(Node | string)[]} [note]
 * @property {(at: number, reach: number) => Reading | undefined} read `reach` is how far a pointer may miss
 */

const MOST_STEPS = 120;
const FEWEST_FOR_BARE_LINE = 10;
/** @type {Record<string, string>} */
const STOP_TITLES = { pause: "Pauses", stall: "Stalls", safepoint: "Safepoint time outside pauses" };

/** @type {(span: Span, at: number) => number} */
const distance = (span, at) => Math.max(0, span.from - at, at - span.to);

/** @type {<T>(items: T[], cost: (item: T) => number) => T | undefined} */
const leastBy = (items, cost) => (items.length ? items.reduce((a, b) => (cost(b) < cost(a) ? b : a)) : undefined);

/** @type {(run: Run, mark: Mark) => string} */
function startOf(run, mark) {
	if (mark.date !== null) {
		return `${dateText(mark.date)} ${zoneText(settingAt(run, mark.at).zone)}`.trim();
	}
	if (!mark.line) {
		return spanText(run, { from: mark.first, to: mark.last + 1 });
	}
	// As the log has it, and as the axis does.
	const seconds = readingAt(run, mark.at) / SECOND_US;
	return `+${seconds.toFixed(3)}s${seconds >= 60 ? ` (${clockLabel(run, mark.at, SECOND_US)})` : ""}`;
}

/** @type {(run: Run, mark: Mark) => Reading} */
function readingOf(run, mark) {
	const length = quantity(TIMES, mark.ns);
	const lines = [
		mark.type === "safepoint" ? `${length} at a safepoint, outside any pause` : `${length} ${mark.kind} ${mark.type}`.replace("  ", " "),
		startOf(run, mark),
	];
	if (mark.line) {
		lines.push(mark.title);
	}
	if (mark.reason.name) {
		lines.push(`Reason: ${mark.reason.name}, ${quantity(TIMES, mark.reasonNs)} (${mark.reason.words})`);
	}
	lines.push(...mark.phases.map(([name, ns]) => `Phase: ${name}, ${quantity(TIMES, ns)}`));
	if (mark.before !== null && mark.after !== null) {
		lines.push(`Heap: ${quantity(SIZES, mark.before)} -> ${quantity(SIZES, mark.after)}`);
	}
	if (mark.line) {
		lines.push(`${mark.file.replace(/.*\//, "")}:${mark.line}`);
	}
	const reading = { span: spanOf(mark), lines, mark };
	if (mark.count === 1 && mark.line) {
		return reading;
	}
	lines.push(mark.count > 1 ? `The longest of ${mark.count} here, which together took ${quantity(TIMES, mark.totalNs)}. To list them:` : "For its details:");
	return { ...reading, command: eventsCommand(run, mark.type, mark.first, mark.last) };
}

/**
 * Of the marks within reach the longest, since it hides the others; or else the nearest.
 * @type {(run: Run, marks: Mark[]) => Chart["read"]}
 */
const markReader = (run, marks) => (at, reach) => {
	const near = marks.filter((mark) => distance(spanOf(mark), at) <= reach);
	const mark = leastBy(near, ({ ns }) => -ns) || leastBy(marks, (other) => distance(spanOf(other), at));
	return mark && readingOf(run, mark);
};

/** @type {<T extends Span>(run: Run, steps: T[], linesOf: (step: T) => string[]) => Chart["read"]} */
const stepReader = (run, steps, linesOf) => (at) => {
	const step = leastBy(steps, (other) => distance(other, at));
	return step && { span: step, lines: [...linesOf(step), spanText(run, step)] };
};

/** @type {(run: Run, view: Span, stops: Stops) => Chart} */
function stopChart(run, view, { type, width, marks: all }) {
	const marks = marksIn(all, view);
	const drawn = marks.filter((mark) => mark.at <= view.to && spanOf(mark).to >= view.from);
	const scale = durationScale(drawn.map((mark) => mark.ns));
	const count = sumOf(marks.map((mark) => mark.count));
	const kinds = ["", "young", "mixed", "cycle", "degenerated", "full"];
	return {
		name: type, scale, read: markReader(run, marks),
		title: STOP_TITLES[type] + (scale.isLogarithmic ? " (logarithmic)" : ""),
		layers: kinds.map((kind) => ({
			shape: "stems", ink: kind || "held", label: kind,
			path: drawn.filter((mark) => mark.kind === kind).map((mark) => barOf(view, spanOf(mark), scale.y(mark.ns))).join(""),
		})),
		note: count === marks.length ? undefined : [
			`${marks.length} marks stand for ${count} ${type}s: the longest in each ${quantity(TIMES, width * 1000)}. To list all: `,
			element("code", "", eventsCommand(run, type, marks[0].first, marks[marks.length - 1].last)),
		],
	};
}

/** @type {(run: Run, view: Span) => Chart} */
function reasonChart(run, view) {
	const { width, spans } = stepsOf(run, view, run.pointWidth, MOST_STEPS);
	const steps = spans.map((span) => ({ ...span, stopped: stoppedIn(pointsIn(run, span)), drawn: 0 })).filter((step) => step.stopped.size);
	/** @type {(stopped: Map<Reason, number>) => [Reason, number][]} */
	const ranked = (stopped) => [...stopped].sort((a, b) => b[1] - a[1]);
	const most = mostOf(steps.map((step) => sumOf([...step.stopped.values()])));
	const scale = linearScale(TIMES, most || 1e6);
	const layers = ranked(stoppedIn(spans.flatMap((span) => pointsIn(run, span)))).map(([reason]) => ({
		shape: "area", ink: `for-${reason.name}`,
		label: steps.some((step) => (step.stopped.get(reason) || 0) > most / 100) ? reason.name : "",
		path: steps.filter((step) => step.stopped.has(reason)).map((step) => {
			const bottom = scale.y(step.drawn);
			step.drawn += step.stopped.get(reason) || 0;
			return barOf(view, step, scale.y(step.drawn), bottom);
		}).join(""),
	}));
	return {
		name: "reasons", title: `Time stopped, by start, in steps of ${quantity(TIMES, width * 1000)}`, scale, layers,
		note: run.hasHindsight ? ["These are the reasons that single stops show. The table has those that the whole run shows."] : undefined,
		read: stepReader(run, steps, (step) => [
			`${quantity(TIMES, step.drawn)} in the stops that start here`,
			...ranked(step.stopped).slice(0, 6).map(([reason, ns]) => `${reason.name}: ${quantity(TIMES, ns)}`),
		]),
	};
}

/** @type {(run: Run, view: Span) => Chart} */
function heapChart(run, view) {
	const points = run.points.filter((point) => point.peak !== null && point.to >= view.from && point.from <= view.to);
	const sized = run.stops[0].marks.filter((mark) => mark.before !== null && mark.after !== null);
	const marks = marksIn(sized, view);
	// Close up, the pauses say more than the points do.
	const isClose = points.length < MOST_STEPS / 2 && marks.length > points.length;
	/** @type {(key: "peak" | "after" | "old" | "capacity" | "live") => number[][]} */
	const pairs = (key) => run.points.filter((point) => point[key] !== null).map((point) => [(point.from + point.to) / 2, Number(point[key])]);
	const after = clipLine(isClose ? sized.map((mark) => [mark.at, Number(mark.after)]) : pairs("after"), view);
	const peak = clipLine(isClose ? sized.map((mark) => [mark.at, Number(mark.before)]) : pairs("peak"), view);
	const capacity = clipLine(pairs("capacity"), view);
	const live = pairs("live").filter(([at]) => at >= view.from && at <= view.to);
	const trend = clipLine(run.leak, view);
	const scale = linearScale(SIZES, mostOf([...peak, ...capacity, ...live, ...trend].map((pair) => pair[1])));
	/** @type {(shape: "line" | "area" | "dots", ink: string, label: string, shown: number[][]) => Layer} */
	const layer = (shape, ink, label, shown) => ({ shape, ink, label, path: pathOf(shape, shown, view, scale) });
	return {
		name: "heap", title: "Heap", scale,
		layers: [
			layer("area", "after", "after GC", after),
			layer("area", "old", "of which old", isClose ? [] : clipLine(pairs("old"), view)),
			layer("line", "capacity", "committed", capacity),
			layer("line", "peak", isClose ? "before GC" : "peak", peak),
			layer("dots", "peak", "", peak.length < FEWEST_FOR_BARE_LINE ? peak.filter(([at]) => at > view.from && at < view.to) : []),
			layer("dots", "live", "live set", live),
			layer("line", "trend", "trend of the leak", trend),
		],
		read: isClose ? markReader(run, marks) : stepReader(run, points, (point) =>
			Object.entries({ Peak: point.peak, "After the last GC": point.after, Old: point.old, "Live set": point.live, Committed: point.capacity })
				.filter(([, bytes]) => bytes !== null).map(([label, bytes]) => `${label}: ${quantity(SIZES, Number(bytes))}`)),
	};
}

/**
 * So that a step holds several collections.
 * @type {(count: number) => number}
 */
const stepsFor = (count) => clamp(count / 3, 4, MOST_STEPS);

/**
 * A level line for each step.
 * @type {<T extends Span>(steps: T[], value: (step: T) => number) => number[][]}
 */
const levels = (steps, value) => steps.flatMap((step) => [[step.from, value(step)], [step.to, value(step)]]);

/** @type {(run: Run, view: Span) => Chart} */
function throughputChart(run, view) {
	const { width: slice, marks } = run.stops[0];
	const { width, spans } = stepsOf(run, view, Math.max(1000, slice), stepsFor(marksIn(marks, view).length));
	const pauses = marksIn(marks, { from: view.from - width, to: view.to + width });
	const steps = spans.map((span) => ({ ...span, ...throughputIn(run, pauses, span) })).filter((step) => step.share !== null);
	const scale = percentScale(Math.min(100, ...steps.map((step) => Number(step.share))));
	return {
		name: "throughput", title: `Throughput in each ${quantity(TIMES, width * 1000)}`, scale,
		layers: [{ shape: "line", ink: "throughput", path: pathOf("line", levels(steps, (step) => Number(step.share)), view, scale) }],
		read: stepReader(run, steps, (step) => [`Throughput ${percent(Number(step.share))}`, `Paused for ${quantity(TIMES, step.pausedNs)}`]),
	};
}

/** @type {(run: Run, view: Span) => Chart} */
function allocationChart(run, view) {
	const timed = run.points.filter((point) => point.allocationNs && overlap(point, view));
	const steps = stepsOf(run, view, run.pointWidth, stepsFor(timed.length)).spans.map((span) => {
		const points = pointsIn(run, span);
		/** @type {(key: "allocated" | "promoted" | "allocationNs") => number} */
		const sum = (key) => sumOf(points.map((point) => point[key] || 0));
		const seconds = sum("allocationNs") / 1e9;
		return { ...span, allocated: sum("allocated") / seconds, promoted: sum("promoted") / seconds };
	}).filter((step) => Number.isFinite(step.allocated));
	const scale = linearScale(RATES, mostOf(steps.map((step) => Math.max(step.allocated, step.promoted))));
	const promoting = steps.some((step) => step.promoted) ? steps : [];
	return {
		name: "allocation", title: run.allocationIsLowerBound ? "Allocation (lower bound)" : "Allocation", scale,
		layers: [
			{ shape: "area", ink: "old", label: "promoted", path: pathOf("area", levels(promoting, (step) => step.promoted), view, scale) },
			{ shape: "line", ink: "peak", label: "allocated", path: pathOf("line", levels(steps, (step) => step.allocated), view, scale) },
		],
		read: stepReader(run, steps, (step) => [
			`Allocated: ${quantity(RATES, step.allocated)}`, ...(step.promoted ? [`Promoted: ${quantity(RATES, step.promoted)}`] : []),
		]),
	};
}

/**
 * Which charts there are depends on the run, not on the view.
 * @type {(run: Run, view: Span) => Chart[]}
 */
const chartsOf = (run, view) => [
	...run.stops.filter((stops) => stops.marks.length).map((stops) => stopChart(run, view, stops)),
	...(run.points.some((point) => point.stopped.length) ? [reasonChart(run, view)] : []),
	...(run.points.some((point) => point.peak) ? [heapChart(run, view)] : []),
	...(run.hasThroughput ? [throughputChart(run, view)] : []),
	...(run.points.some((point) => point.allocated && point.allocationNs) ? [allocationChart(run, view)] : []),
];
