// Hover and zoom for the timelines. The page is complete without it.
"use strict";

const CHART_WIDTH = 10000;
const CHART_HEIGHT = 1000;
const NARROWEST_VIEW = 20;
const DAY_MS = 86400000;

/**
 * @param {HTMLElement} parent
 * @param {string} className
 * @returns {HTMLElement}
 */
function addBox(parent, className) {
	const box = parent.appendChild(document.createElement("div"));
	box.className = className;
	box.hidden = true;
	return box;
}

/**
 * @param {HTMLElement} timeline
 * @param {number} x
 * @returns {string}
 */
function timeAt(timeline, x) {
	const length = Number(timeline.dataset.length);
	const ms = Number(timeline.dataset.begin) + (length * x) / CHART_WIDTH;
	if (timeline.dataset.clock !== "date") {
		return `+${(ms / 1000).toFixed(3)}s`;
	}
	return new Date(ms).toISOString().slice(length > DAY_MS ? 5 : 11, -1).replace("T", " ");
}

/** @param {HTMLElement} timeline */
function enhance(timeline) {
	const charts = Array.from(timeline.querySelectorAll("svg"));
	const ticks = Array.from(timeline.querySelectorAll(".axis span"));
	const tips = (timeline.dataset.tips || "").trim().split("\n").map((line) => line.split("|"));
	const cursor = addBox(timeline, "cursor");
	const tip = addBox(timeline, "tip");
	let from = 0;
	let width = CHART_WIDTH;
	/** @type {number | null} */
	let dragStart = null;

	/** @type {(clientX: number) => number} */
	const xAt = (clientX) => {
		const box = charts[0].getBoundingClientRect();
		return from + width * Math.min(1, Math.max(0, (clientX - box.left) / box.width));
	};
	/** @type {(start: number, end: number) => void} */
	const zoom = (start, end) => {
		from = start;
		width = Math.max(NARROWEST_VIEW, end - start);
		charts.forEach((chart) => chart.setAttribute("viewBox", `${from} 0 ${width} ${CHART_HEIGHT}`));
		ticks.forEach((tick, i) => {
			tick.textContent = timeAt(timeline, from + (width * i) / (ticks.length - 1));
		});
	};

	timeline.addEventListener("mousemove", (event) => {
		const box = timeline.getBoundingClientRect();
		const x = xAt(event.clientX);
		const nearest = tips.reduce((a, b) => (Math.abs(Number(b[0]) - x) < Math.abs(Number(a[0]) - x) ? b : a));
		const start = dragStart === null ? event.clientX : dragStart;
		const pointer = event.clientX - box.left;
		cursor.hidden = tip.hidden = false;
		cursor.style.left = `${Math.min(start, event.clientX) - box.left}px`;
		cursor.style.width = `${Math.abs(event.clientX - start)}px`;
		tip.textContent = [timeAt(timeline, Number(nearest[0])), ...nearest.slice(1)].join("\n");
		tip.style.top = `${event.clientY - box.top + 12}px`;
		tip.style.left = `${pointer > box.width / 2 ? pointer - tip.offsetWidth - 12 : pointer + 12}px`;
	});
	timeline.addEventListener("mouseleave", () => {
		cursor.hidden = tip.hidden = true;
		dragStart = null;
	});
	timeline.addEventListener("mousedown", (event) => {
		dragStart = event.clientX;
	});
	timeline.addEventListener("mouseup", (event) => {
		if (dragStart !== null && Math.abs(event.clientX - dragStart) > 5) {
			zoom(xAt(Math.min(dragStart, event.clientX)), xAt(Math.max(dragStart, event.clientX)));
		}
		dragStart = null;
	});
	timeline.addEventListener("dblclick", () => zoom(0, CHART_WIDTH));

	const hint = document.createElement("p");
	hint.className = "quiet r";
	hint.textContent = "Drag to zoom; double-click to see it all.";
	timeline.after(hint);
}

document.querySelectorAll("section").forEach((section) => {
	if (section.className === "timeline" && section.querySelector("svg")) {
		enhance(section);
	}
});
