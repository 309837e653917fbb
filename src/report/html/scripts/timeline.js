// One run's charts on one axis, explored by pointer, touch or keyboard.

const NARROWEST_VIEW_US = 2000;
const POINTER_REACH_PX = 4;
const SHORTEST_DRAG_PX = 8;
const TICK_ROOM_PX = 110;

class Timeline {
	/**
	 * Replaces the charts that the page came with.
	 * @param {HTMLElement} section
	 */
	constructor(section) {
		this.run = readRun(section.querySelector("script")?.textContent || "");
		this.marks = this.run.stops.flatMap((stops) => stops.marks).sort((a, b) => a.at - b.at);
		this.whole = { from: this.run.begin, to: this.run.end };
		this.view = this.whole;
		/** @type {Chart[]} */
		this.charts = [];
		/**
		 * The reading that stays when the pointer leaves.
		 * @type {Reading | undefined}
		 */
		this.pinned = undefined;
		/** @type {Span | undefined} */
		this.episode = undefined;
		/** @type {number | undefined} */
		this.dragStart = undefined;
		this.figures = element("div", "figures");
		this.shade = element("div", "episode");
		this.cursor = element("div", "cursor");
		this.tip = element("div", "tip");
		this.tip.setAttribute("role", "status");
		this.range = element("span", "range");
		this.plots = element("div", "plots", this.shade, this.figures, this.cursor, this.tip);
		this.plots.tabIndex = 0;
		this.plots.setAttribute("role", "application");
		this.plots.setAttribute("aria-label", "Timeline. The arrow keys go from stop to stop.");
		section.replaceChildren(this.toolbar(), this.plots, element("p", "hint quiet",
			"Drag to zoom; click or tap to keep a reading. Keys: \u2190 \u2192 next stop, L longest, + \u2212 zoom, Shift+\u2190 \u2192 move, 0 all."));
		this.listen();
		this.show(this.whole);
	}

	toolbar() {
		/** @type {[string, string, () => void][]} */
		const buttons = [
			["+", "Zoom in", () => this.zoom(0.5)], ["\u2212", "Zoom out", () => this.zoom(2)],
			["\u2190", "Earlier", () => this.pan(-0.5)], ["\u2192", "Later", () => this.pan(0.5)],
			["Longest", "Longest stop in view", () => this.selectLongest()], ["All", "All of the run", () => this.reset()],
		];
		return element("div", "tools", ...buttons.map(([text, label, act]) => {
			const button = element("button", "", text);
			button.setAttribute("aria-label", label);
			button.addEventListener("click", act);
			return button;
		}), this.range);
	}

	listen() {
		const figures = this.figures;
		figures.addEventListener("pointerdown", (event) => {
			if (!event.button && !(event.target instanceof Element && event.target.closest(".note"))) {
				this.dragStart = event.clientX;
				figures.setPointerCapture(event.pointerId);
			}
		});
		figures.addEventListener("pointermove", (event) => {
			const dragged = this.dragged(event);
			if (dragged) {
				this.display(undefined);
				this.place(this.cursor, dragged);
			} else if (!this.pinned) {
				this.display(this.readAt(event), event.clientY);
			}
		});
		figures.addEventListener("pointerup", (event) => {
			const dragged = this.dragged(event);
			if (dragged) {
				this.pinned = undefined;
				this.show(dragged);
			} else if (this.dragStart !== undefined) {
				const reading = this.readAt(event);
				this.pinned = reading?.span.from === this.pinned?.span.from ? undefined : reading;
				this.display(this.pinned, event.clientY);
			}
			this.dragStart = undefined;
		});
		figures.addEventListener("pointercancel", () => {
			this.dragStart = undefined;
			this.display(this.pinned);
		});
		figures.addEventListener("pointerleave", () => this.pinned || this.display(undefined));
		figures.addEventListener("dblclick", () => this.reset());
		this.plots.addEventListener("keydown", (event) => this.press(event));
	}

	/** @param {KeyboardEvent} event */
	press(event) {
		/** @type {Record<string, () => void>} */
		const actions = {
			ArrowLeft: () => (event.shiftKey ? this.pan(-0.5) : this.step(-1)),
			ArrowRight: () => (event.shiftKey ? this.pan(0.5) : this.step(1)),
			Home: () => this.select(this.marks[0]),
			End: () => this.select(this.marks[this.marks.length - 1]),
			"+": () => this.zoom(0.5), "=": () => this.zoom(0.5), "-": () => this.zoom(2),
			l: () => this.selectLongest(), L: () => this.selectLongest(),
			0: () => this.reset(), Escape: () => this.display((this.pinned = undefined)),
		};
		if (actions[event.key] && !event.ctrlKey && !event.metaKey && !event.altKey) {
			event.preventDefault();
			actions[event.key]();
		}
	}

	/** Where the drawings lie across the window. */
	frame() {
		return (this.figures.querySelector("svg") || this.figures).getBoundingClientRect();
	}

	bottoms() {
		return [...this.figures.querySelectorAll("figure")].map((figure) => figure.getBoundingClientRect().bottom);
	}

	/** @param {number} clientX */
	instantAt(clientX) {
		const { left, width } = this.frame();
		return this.view.from + (this.view.to - this.view.from) * clamp((clientX - left) / width, 0, 1);
	}

	/** @param {PointerEvent} event */
	dragged({ clientX }) {
		const start = this.dragStart === undefined ? clientX : this.dragStart;
		return Math.abs(clientX - start) < SHORTEST_DRAG_PX ? undefined
			: { from: this.instantAt(Math.min(start, clientX)), to: this.instantAt(Math.max(start, clientX)) };
	}

	/** @param {PointerEvent} event */
	readAt({ clientX, clientY }) {
		return this.charts[this.bottoms().findIndex((bottom) => clientY <= bottom)]?.read(this.instantAt(clientX), ((this.view.to - this.view.from) * POINTER_REACH_PX) / this.frame().width);
	}

	/** @param {HTMLElement} band @param {Span | undefined} span */
	place(band, span) {
		band.hidden = !span || span.to < this.view.from || span.from > this.view.to;
		if (span) {
			band.style.setProperty("--from", String(xAt(this.view, span.from) / FRAME_WIDTH));
			band.style.setProperty("--to", String(xAt(this.view, span.to) / FRAME_WIDTH));
		}
	}

	/**
	 * Below the chart at this height, so as not to hide it.
	 * @param {Reading | undefined} reading
	 * @param {number} [clientY]
	 */
	display(reading, clientY = -Infinity) {
		this.place(this.cursor, reading?.span);
		this.tip.hidden = !reading;
		this.tip.classList.toggle("pinned", Boolean(this.pinned));
		if (!reading) {
			return;
		}
		this.tip.replaceChildren(...reading.lines.map((line) => element("div", "", line)),
			...(reading.command ? [element("code", "", reading.command)] : []));
		const box = this.plots.getBoundingClientRect();
		const frame = this.frame();
		const x = frame.left - box.left + (frame.width * xAt(this.view, reading.span.from)) / FRAME_WIDTH;
		const beside = x > box.width / 2 ? x - this.tip.offsetWidth - 12 : x + 12;
		const below = this.bottoms().find((bottom) => clientY <= bottom) || frame.bottom;
		this.tip.style.left = `${clamp(beside, 0, box.width - this.tip.offsetWidth)}px`;
		this.tip.style.top = `${Math.max(0, Math.min(below, innerHeight - this.tip.offsetHeight) - box.top)}px`;
	}

	/**
	 * Shows this span, or the nearest that lies within the run.
	 * @param {Span} span
	 */
	show(span) {
		const { run, whole } = this;
		const length = Math.min(whole.to - whole.from, Math.max(NARROWEST_VIEW_US, span.to - span.from));
		const from = clamp((span.from + span.to - length) / 2, whole.from, whole.to - length);
		const view = (this.view = { from, to: from + length });
		this.charts = chartsOf(run, view);
		const ticks = ticksOf(run, view, Math.max(3, this.plots.clientWidth / TICK_ROOM_PX));
		const axis = () => element("div", "axis ticks", ...ticks.map(({ at, label }) => {
			const tick = element("span", "", label);
			tick.style.setProperty("--at", `${(100 * xAt(view, at)) / FRAME_WIDTH}%`);
			return tick;
		}));
		this.figures.replaceChildren(axis(), ...this.charts.map((chart) => figureOf(chart, view, run.gaps)), axis());
		this.range.textContent = spanText(run, view);
		this.place(this.shade, this.episode);
		this.display(this.pinned);
	}

	reset() {
		this.pinned = this.episode = undefined;
		this.show(this.whole);
	}

	/**
	 * Around the pinned reading, if it is in view.
	 * @param {number} factor
	 */
	zoom(factor) {
		const { from, to } = this.view;
		const at = this.pinned && !distance(this.view, this.pinned.span.from) ? this.pinned.span.from : (from + to) / 2;
		this.show({ from: at - ((to - from) * factor) / 2, to: at + ((to - from) * factor) / 2 });
	}

	/** @param {number} share of the view */
	pan(share) {
		const by = (this.view.to - this.view.from) * share;
		this.show({ from: this.view.from + by, to: this.view.to + by });
	}

	/** @param {Mark | undefined} mark */
	select(mark) {
		this.pinned = mark && readingOf(this.run, mark);
		if (mark && distance(this.view, mark.at)) {
			this.pan((mark.at - this.view.from) / (this.view.to - this.view.from) - 0.5);
		}
		this.display(this.pinned);
	}

	selectLongest() {
		this.select(leastBy(marksIn(this.marks, this.view), (mark) => -mark.ns));
	}

	/** @param {1 | -1} direction */
	step(direction) {
		const mark = this.pinned?.mark;
		const shown = marksIn(this.marks, this.view);
		this.select(mark ? this.marks[this.marks.indexOf(mark) + direction] || mark : shown[direction > 0 ? 0 : shown.length - 1]);
	}

	/**
	 * Shades a finding's episode, with some of the time around it.
	 * @param {Span} span
	 */
	showEpisode(span) {
		const margin = Math.max((span.to - span.from) / 2, (this.whole.to - this.whole.from) / 200);
		const own = this.marks.find((mark) => mark.at === span.from && Math.abs(spanOf(mark).to - span.to) < 2);
		this.episode = span;
		this.pinned = own && readingOf(this.run, own);
		this.show({ from: span.from - margin, to: span.to + margin });
		this.plots.focus({ preventScroll: true });
	}
}
