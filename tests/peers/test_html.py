"""The HTML report in headless Chromium."""
import html.parser
import os
import random
import re
import subprocess

from harness import Case, g1_log, needs, pause_line

MARKUP = "<img src=x onerror=document.title='hit'>\"'&amp;"
DRAG = """<script>
const timeline = document.querySelector(".timeline");
const box = timeline.querySelector("svg").getBoundingClientRect();
for (const [type, share] of [["mousedown", 0.5], ["mousemove", 0.75], ["mouseup", 0.75]]) {
  timeline.dispatchEvent(new MouseEvent(type, {clientX: box.left + box.width * share}));
}
</script>"""


class Page(html.parser.HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def attributes(self, tag, name):
        return [attrs.get(name) for found, attrs in self.tags if found == tag]


class Html(Case):
    def rendered(self, source):
        command = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                   "--disable-background-networking", "--disable-component-update",
                   "--disable-sync", f"--user-data-dir={self.scratch}/profile", "--dump-dom",
                   *["--no-sandbox"] * (os.geteuid() == 0),
                   self.write("page.html", source).as_uri()]
        return subprocess.run(command, capture_output=True, text=True, timeout=120).stdout

    @needs("chromium")
    def test_markup_in_a_cause_a_thread_and_a_file_name_stays_text(self):
        log = self.write("<svg onload=alert(1)>.log",
                         pause_line(1, 0, 900, f"Pause Young ({MARKUP})") + pause_line(2, 1)
                         + "[3.000s][info][gc] Allocation Stall (</td><script>1</script>) 9ms\n")
        page = Page(self.rendered(self.gcsift("--format", "html", log).stdout))
        for text in (MARKUP, "</td><script>1</script>", log.name):
            self.assertIn(text, page.text)
        self.assertEqual([tag for tag, _ in page.tags if tag in ("img", "script")], ["script"])
        self.assertFalse(any(page.attributes("svg", "onload")))

    def test_charts_need_no_script_and_nothing_is_fetched(self):
        source = self.gcsift("--format", "html", "jdk8-cms.log").stdout
        self.assertEqual(Page(source).attributes("svg", "aria-label")[:4],
                         ["Heap", "Longest pause", "Throughput", "Allocation"])
        self.assertFalse(re.search(r"\b(src|href)=|url\(|@import", source))

    @needs("chromium")
    def test_hover_and_zoom(self):
        source = self.gcsift("--format", "html", "jdk8-cms.log").stdout
        dom = self.rendered(source.replace("</body>", DRAG))
        views = {view for view in Page(dom).attributes("svg", "viewbox") if view}
        start, _, width, _ = map(float, views.pop().split())
        self.assertEqual((round(start, -2), round(width, -2), views), (5000, 2500, set()))
        self.assertRegex(dom, r'class="tip"[^>]*>\d\d:\d\d:\d\d\.\d+\npeak')

    def test_a_long_log_stays_small_and_keeps_its_worst_pause(self):
        chance = random.Random(1)
        durations = [chance.uniform(1, 9) for _ in range(100_000)]
        durations[54_321] = 800
        source = self.gcsift("--format", "html", stdin=g1_log(durations) * 4).stdout
        self.assertLess(len(source.encode()), 1_000_000)
        self.assertRegex(source, r'class="stems young"[^>]*M54\d\d 0V1000')
