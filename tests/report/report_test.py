"""Opens reports in headless Chromium, and uses their controls as a reader would."""

import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from chromium import Page

SKIPPED = 77
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
TOOLS = {"blend": "<script>alert(1)</script>", "splice": "=1+1"}
LABELS = ("bonafide", "morph")
RATES = "#rates ~ div:nth-of-type(2)"
DRAW = """nodes:
  drawn: {type: drawn_faces, people: 40, size: [200, 250]}
  made: {type: morph, in: drawn, partners: 2, size: [180, 225], eye_share: 0.27}
  files: {type: encode_jpeg, in: made}
  corpus: {type: write_corpus, in: files}
"""


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        (cls.folder / "draw.yaml").write_text(DRAW)
        cls.run_graph("draw.yaml", "--out", ".")
        text = (cls.folder / "manifest.csv").read_text()
        for tool, name in TOOLS.items():
            text = text.replace(f",{tool},", f",{name},")
        (cls.folder / "named.csv").write_text(text)
        graph = Path(os.environ["MORPHFLOW_TEST_SOURCE"]) / "graphs/handcrafted.yaml"
        for words in (["--out", "plain"], ["--out", "faces", "--faces"]):
            cls.run_graph(graph, "manifest=named.csv", "eyes=landmarks", "trees=30", *words)
        cls.page = Page(CHROMIUM, cls.folder / "profile")
        cls.addClassCleanup(cls.page.close)

    @classmethod
    def run_graph(cls, *words):
        command = [os.environ["MORPHFLOW_TEST_PROGRAM"], "run", *words, "--cache", "cache"]
        subprocess.run(command, cwd=cls.folder, check=True, stdout=subprocess.DEVNULL)

    def setUp(self):
        self.page.open(self.folder / "plain/report.html")

    def tearDown(self):
        self.page.value("0")
        for trouble in ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"):
            self.assertEqual(self.page.seen(trouble), [])
        requests = [sent["request"]["url"] for sent in self.page.seen("Network.requestWillBeSent")]
        self.assertEqual([url.rsplit("/")[-1] for url in requests if not url.startswith("data:")], ["report.html"])

    def column(self, name):
        place = self.page.texts(f"{RATES} th").index(name) + 1
        return self.page.texts(f"{RATES} tr:not([hidden]) td:nth-child({place})")

    def test_names_stay_text(self):
        self.assertLessEqual(set(TOOLS.values()), set(self.column("tool")))
        self.assertEqual(self.page.value("document.scripts.length"), 1)
        for table in ("metrics.csv", "scores.csv", "audit.csv"):
            with (self.folder / "plain" / table).open() as file:
                self.assertIn("'=1+1", {row["tool"] for row in csv.DictReader(file)})

    def test_each_figure_is_an_svg_file(self):
        roots = [ElementTree.parse(path).getroot().tag for path in self.folder.glob("plain/*.svg")]
        self.assertTrue(roots)
        self.assertEqual(roots, ["{http://www.w3.org/2000/svg}svg"] * len(self.page.texts(".figures > svg")))

    def test_a_table_sorts_both_ways_and_filters(self):
        rates = sorted(map(float, self.column("D-EER")))
        for expected in (rates, rates[::-1]):
            self.page.click(f"{RATES} th:nth-child(7) button")
            self.assertEqual(list(map(float, self.column("D-EER"))), expected)
        self.page.click(f"{RATES} input")
        self.page.call("Input.insertText", text="HOG =1")
        self.assertEqual(self.column("tool") + self.column("detector"), ["=1+1", "hog"])

    def test_the_readout_gives_the_rates_under_the_pointer(self):
        frame = ".det + rect"
        place = self.page.middle_of(frame)
        tick = """Array.from(document.querySelector('.det').parentNode.querySelectorAll('text'))
            .find((text) => text.textContent === '10').getBoundingClientRect().toJSON()"""
        box = self.page.value(tick)
        self.page.call("Input.dispatchMouseEvent", type="mouseMoved", x=box["x"] + box["width"] / 2, y=place["y"])
        readout = self.page.texts("#readout:not([hidden])")[0]
        self.assertAlmostEqual(float(re.match(r"At APCER (\S+) %", readout)[1]), 10, delta=0.3)
        with (self.folder / "plain/scores.csv").open() as file:
            rows = [row for row in csv.DictReader(file) if row["detector"] == "hog"]
        bona_fide, morphs = (sorted(float(row["score"]) for row in rows if row["label"] == label) for label in LABELS)
        # The curve may have a step right at 10 %, so the reading lies between those on either side.
        thresholds = [morphs[int(apcer * len(morphs))] for apcer in (0.12, 0.08)]
        low, high = (100 * sum(score >= at for score in bona_fide) / len(bona_fide) for at in thresholds)
        self.assertTrue(low - 0.2 <= float(re.search(r"BPCER (\S+) % +hog", readout)[1]) <= high + 0.2, readout)

    def test_the_contents_lead_to_each_section(self):
        self.assertEqual(self.page.texts("nav a"), self.page.texts("h2"))
        self.page.click("nav a:last-child")
        self.assertEqual(self.page.texts(":target"), ["To repeat this run"])

    def test_faces_appear_only_when_asked_for(self):
        self.assertNotIn("data:image", (self.folder / "plain/report.html").read_text())
        self.page.open(self.folder / "faces/report.html")
        self.assertEqual(self.page.value("Array.from(document.images, (image) => image.naturalHeight)"), [160] * 30)


if __name__ == "__main__":
    if CHROMIUM is None:
        print("Install Chromium to run this test.")
        sys.exit(SKIPPED)
    unittest.main()
