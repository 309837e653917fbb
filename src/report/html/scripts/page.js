// Brings the page to life. It is complete without this.

/** @type {Map<Element, Timeline>} */
const timelines = new Map();

/**
 * A run's charts are built when it is first shown.
 * @param {Element | null} panel
 */
function timelineOf(panel) {
	const section = panel?.querySelector(".timeline");
	if (section instanceof HTMLElement && !timelines.has(section)) {
		timelines.set(section, new Timeline(section));
	}
	return section ? timelines.get(section) : undefined;
}

function openRun() {
	const panel = document.querySelector(".run:target") || document.querySelector(".run");
	const timeline = timelineOf(panel);
	timeline?.show(timeline.view);
	document.querySelectorAll(".fleet a").forEach((link) => {
		link.closest("tr")?.classList.toggle("open", link.getAttribute("href") === `#${panel?.id}`);
	});
}

/** @param {MouseEvent} event */
function followEpisode(event) {
	const link = event.target;
	if (link instanceof HTMLAnchorElement && link.dataset.from) {
		event.preventDefault();
		location.hash = link.hash;
		const timeline = timelineOf(document.querySelector(link.hash));
		timeline?.plots.parentElement?.scrollIntoView();
		timeline?.showEpisode({ from: Number(link.dataset.from), to: Number(link.dataset.to) });
	}
}

/**
 * Figures sort from the greatest, and names and ranks from the least.
 * @type {(heading: Element, column: number) => void}
 */
function makeSortable(heading, column) {
	const body = heading.closest("table")?.tBodies[0];
	const button = element("button", "", heading.textContent || "");
	heading.replaceChildren(button);
	button.addEventListener("click", () => {
		const rows = [...(body?.rows || [])];
		const isFigure = rows[0].cells[column].dataset.value !== undefined;
		const sorted = heading.getAttribute("aria-sort");
		const descends = sorted ? sorted === "ascending" : isFigure && column > 0;
		heading.parentElement?.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
		heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
		body?.append(...rows.sort((first, second) => {
			const [a, b] = (descends ? [second, first] : [first, second]).map((row) => row.cells[column]);
			return isFigure ? Number(a.dataset.value) - Number(b.dataset.value)
				: String(a.textContent).localeCompare(String(b.textContent), "en", { numeric: true });
		}));
	});
}

document.querySelectorAll(".fleet th").forEach(makeSortable);
document.addEventListener("click", followEpisode);
addEventListener("hashchange", openRun);
addEventListener("resize", openRun);
// The browser may know the target only once it has loaded the page.
addEventListener("load", openRun);
openRun();
