// Quantities and instants as text. Instants are microseconds on the run's clock; durations are
// nanoseconds, as in the rest of gcsift.

const SECOND_US = 1e6;
const MINUTE_US = 60 * SECOND_US;
const HOUR_US = 60 * MINUTE_US;
const DAY_US = 24 * HOUR_US;

/** @typedef {[string, number][]} Units */
/** @type {Units} */
const TIMES = [["ns", 1], ["us", 1e3], ["ms", 1e6], ["s", 1e9], ["min", 6e10], ["h", 36e11], ["d", 864e11]];
/** @type {Units} */
const SIZES = ["B", "KiB", "MiB", "GiB", "TiB"].map((word, i) => [word, 1024 ** i]);
/** @type {Units} */
const RATES = SIZES.map(([word, factor]) => [`${word}/s`, factor]);

/** @type {(units: Units, value: number) => [string, number]} */
const unitFor = (units, value) =>
	units.find(([, factor], i) => !units[i + 1] || (value / factor < 999.5 && value < 2 * units[i + 1][1])) || units[0];

/**
 * Three digits and a unit, as the tables have it.
 * @param {Units} units
 * @param {number} value
 */
function quantity(units, value) {
	const [word, factor] = unitFor(units, value);
	const size = value / factor;
	const decimals = factor === 1 || size >= 99.95 ? 0 : size >= 9.995 ? 1 : size >= 0.9995 ? 2 : 3;
	let scaled = size;
	for (let i = 0; i < decimals; i++) {
		scaled *= 10;
	}
	return `${(Math.round(scaled) / 10 ** decimals).toFixed(decimals)} ${word}`;
}

/**
 * 99.97% must not read as 100%.
 * @param {number} value
 */
function percent(value) {
	const nines = value < 100 ? Math.ceil(-Math.log10(100 - value)) + 1 : 0;
	return `${Number(value.toFixed(Math.min(7, Math.max(1, nines))))}%`;
}

/** @type {(value: number, digits?: number) => string} */
const padded = (value, digits = 2) => String(Math.floor(value)).padStart(digits, "0");

/** @type {(run: Run, at: number) => Setting} */
const settingAt = (run, at) => run.clock.reduce((found, next) => (next.at <= at ? next : found));

/**
 * What the clock shows: the local date, or else the time since the start.
 * @type {(run: Run, at: number) => number}
 */
function readingAt(run, at) {
	const setting = settingAt(run, at);
	return setting.reading + (at - setting.at);
}

/** @type {(reading: number) => string} */
const dateText = (reading) => new Date(Math.floor(reading / 1000)).toISOString().slice(0, -1).replace("T", " ");

/** @type {(minutes: number | null) => string} */
const zoneText = (minutes) =>
	minutes === null ? "" : `${minutes < 0 ? "-" : "+"}${padded(Math.abs(minutes) / 60)}${padded(Math.abs(minutes) % 60)}`;

/**
 * "19:15" or "+19h15m", with no more digits than steps of this length need.
 * @type {(run: Run, at: number, step: number) => string}
 */
function clockLabel(run, at, step) {
	const us = Math.max(0, readingAt(run, at));
	if (run.isDated) {
		return dateText(us).slice(run.end - run.begin >= DAY_US ? 5 : 11, step >= MINUTE_US ? 16 : step >= SECOND_US ? 19 : 23);
	}
	const decimals = [SECOND_US, SECOND_US / 10, SECOND_US / 100].filter((length) => step < length).length;
	const hours = us >= HOUR_US ? `${Math.floor(us / HOUR_US)}h` : "";
	const minutes = us >= MINUTE_US && (step < HOUR_US || !hours) ? `${padded((us / MINUTE_US) % 60, hours ? 2 : 1)}m` : "";
	const fraction = decimals ? `.${padded((us / 1000) % 1000, 3).slice(0, decimals)}` : "";
	const seconds = `${padded((us / SECOND_US) % 60, us >= MINUTE_US ? 2 : 1)}${fraction}s`;
	return `+${hours}${minutes}${step < MINUTE_US || us < MINUTE_US ? seconds : ""}`;
}

/**
 * A stretch of time, never given as one instant within it.
 * @type {(run: Run, span: Span) => string}
 */
function spanText(run, { from, to }) {
	const step = Math.min(MINUTE_US, (to - from) / 10);
	return `${clockLabel(run, from, step)} to ${clockLabel(run, to, step)}`;
}

/**
 * Instants at round readings of the clock.
 * @type {(run: Run, view: Span, most: number) => {at: number, label: string}[]}
 */
function ticksOf(run, view, most) {
	const least = (view.to - view.from) / most;
	const sixty = [1, 2, 5, 10, 15, 30];
	const step = [
		...[1, 2, 5, 10, 20, 50, 100, 200, 500].map((ms) => ms * 1000),
		...sixty.map((seconds) => seconds * SECOND_US),
		...sixty.map((minutes) => minutes * MINUTE_US),
		...[1, 2, 3, 6, 12].map((hours) => hours * HOUR_US),
	].find((length) => length >= least) || Math.ceil(least / DAY_US) * DAY_US;
	const ticks = [];
	for (let at = Math.ceil(view.from); at <= view.to && ticks.length <= most; ) {
		const past = ((readingAt(run, at) % step) + step) % step;
		if (!past) {
			ticks.push({ at, label: clockLabel(run, at, step) });
		}
		at += step - past;
	}
	return ticks;
}

/**
 * The command that lists the stops that start from `first` to `last`.
 * @type {(run: Run, type: string, first: number, last: number) => string}
 */
function eventsCommand(run, type, first, last) {
	/** @type {(at: number) => string} */
	const bound = (at) => {
		const reading = readingAt(run, at);
		if (run.isUptime || !run.isDated) {
			return `+${((run.isUptime ? at : reading) / SECOND_US).toFixed(6).replace(/\.?0+$/, "")}s`;
		}
		return dateText(reading).replace(" ", "T") + padded(reading % 1000, 3) + zoneText(settingAt(run, at).zone);
	};
	return `gcsift events --type ${type} --since ${bound(first)} --until ${bound(last + 1)}${run.inputs}`;
}
