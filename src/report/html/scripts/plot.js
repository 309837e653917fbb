// Scales, and shapes as SVG paths.

const FRAME_WIDTH = 10000;
const FRAME_HEIGHT = 1000;
// Past this ratio of the longest to the median, a linear scale would flatten the rest.
const OUTLIER_RATIO = 10;
const MOST_DECADES = 6;

/** @typedef {{labels: string[], y: (value: number) => number}} Scale The labels run from the top down. */

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

/** @type {(share: number) => number} */
const heightAt = (share) => Math.round(FRAME_HEIGHT * (1 - clamp(share, 0, 1)));

/** @type {(view: Span, at: number) => number} */
const xAt = (view, at) => Math.round(FRAME_WIDTH * clamp((at - view.from) / (view.to - view.from), 0, 1));

/** @param {number} value */
function roundUp(value) {
	const decade = 10 ** Math.floor(Math.log10(value));
	return decade * ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].find((mantissa) => mantissa * decade >= value) || 10);
}

/** @type {(value: number) => number} */
const tidy = (value) => Number(value.toPrecision(9));

/** @type {(units: Units, most: number) => Scale} */
function linearScale(units, most) {
	const [word, factor] = unitFor(units, most || 1);
	const top = roundUp((most || 1) / factor);
	return { labels: [`${tidy(top)} ${word}`, `${tidy(top / 2)} ${word}`, "0"], y: (value) => heightAt(value / factor / top) };
}

/** @type {(durations: number[]) => Scale & {isLogarithmic?: boolean}} */
function durationScale(durations) {
	const median = Math.max(1, durations.slice().sort((a, b) => a - b)[(durations.length - 1) >> 1] || 0);
	const most = mostOf(durations);
	if (most <= OUTLIER_RATIO * median) {
		return linearScale(TIMES, most || 1e6);
	}
	const top = Math.ceil(Math.log10(most));
	const count = Math.min(MOST_DECADES, top - Math.floor(Math.log10(median / 10)));
	const labels = Array.from({ length: count + 1 }, (_, i) => {
		const [word, factor] = TIMES[clamp(Math.floor((top - i) / 3), 0, 3)];
		return `${tidy(10 ** (top - i) / factor)} ${word}`;
	});
	return { labels, isLogarithmic: true, y: (ns) => heightAt((Math.log10(ns) - top + count) / count) };
}

/**
 * From 100% down to the least.
 * @type {(least: number) => Scale}
 */
function percentScale(least) {
	const depth = Math.min(100, roundUp(Math.max(0.001, 100 - least)));
	return { labels: [0, depth / 2, depth].map((less) => `${tidy(100 - less)}%`), y: (value) => heightAt(1 - (100 - value) / depth) };
}

/**
 * The pairs of an instant and a value that are in view, and where their line meets its edges.
 * @type {(pairs: number[][], view: Span) => number[][]}
 */
function clipLine(pairs, view) {
	return pairs.flatMap(([at, value], i) => {
		const [before, was] = pairs[i - 1] || [at, value];
		const crossings = [view.from, view.to].filter((edge) => before < edge && edge < at)
			.map((edge) => [edge, was + ((value - was) * (edge - before)) / (at - before)]);
		return at >= view.from && at <= view.to ? [...crossings, [at, value]] : crossings;
	});
}

/** @type {(shape: "line" | "area" | "dots", pairs: number[][], view: Span, scale: Scale) => string} */
function pathOf(shape, pairs, view, scale) {
	const corners = pairs.map(([at, value]) => `${xAt(view, at)} ${scale.y(value)}`);
	if (!corners.length) {
		return "";
	}
	if (shape === "dots") {
		return corners.map((corner) => `M${corner}h0`).join("");
	}
	return `M${corners.join("L")}${shape === "area" ? `V${FRAME_HEIGHT}H${xAt(view, pairs[0][0])}Z` : ""}`;
}

/** @type {(view: Span, span: Span, top: number, bottom?: number) => string} */
const barOf = (view, span, top, bottom = FRAME_HEIGHT) => `M${xAt(view, span.from)} ${bottom}V${top}H${xAt(view, span.to)}V${bottom}`;

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, className, ...children) {
	const made = document.createElement(tag);
	made.className = className;
	made.append(...children);
	return made;
}

/** @type {(tag: string, attributes: Record<string, string>) => SVGElement} */
function svgElement(tag, attributes) {
	const made = /** @type {SVGElement} */ (document.createElementNS("http://www.w3.org/2000/svg", tag));
	Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
	return made;
}

/**
 * The same elements as frame.c writes.
 * @type {(chart: Chart, view: Span, gaps: Span[]) => HTMLElement}
 */
function figureOf({ name, title, scale, layers, note }, view, gaps) {
	const svg = svgElement("svg", {
		viewBox: `0 0 ${FRAME_WIDTH} ${FRAME_HEIGHT}`, preserveAspectRatio: "none", role: "img", "aria-label": title,
	});
	const rules = scale.labels.map((_, i) => `M0 ${heightAt(i / (scale.labels.length - 1))}H${FRAME_WIDTH}`);
	const drawn = layers.filter((layer) => layer.path);
	svg.append(
		svgElement("path", { class: "rule", d: rules.join("") }),
		...drawn.map((layer) => svgElement("path", { class: `${layer.shape} ${layer.ink}`, d: layer.path })),
		svgElement("path", { class: "gap", d: gaps.map((gap) => barOf(view, gap, 0)).join("") }));
	const legend = drawn.filter((layer) => layer.label).flatMap((layer) => [" ", element("span", layer.ink, layer.label || "")]);
	const figure = element("figure", "", element("figcaption", "", element("b", "", title), ...legend),
		element("div", "scale", ...scale.labels.map((label) => element("span", "", label))), svg,
		...(note ? [element("p", "note", ...note)] : []));
	figure.dataset.chart = name;
	return figure;
}
