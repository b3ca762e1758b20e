"""plan, show, trials, traces, help, completion and installation."""

import json
import shutil
import struct
import unittest
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
from program import PROGRAM, SOURCE, ProgramTest, rows_of

MAIN_JOB = ("handcrafted", "manifest=corpus/manifest.csv", "eyes=landmarks", "trees=20")
BANDS = """params: {people: 3, levels: 3}
nodes:
  corpus: {type: drawn_faces, people: $people}
  faces: {type: align, in: corpus, detector: landmarks}
  gray: {type: grayscale, in: faces}
  bands: {type: dwt, in: gray, levels: $levels}
  entropy: {type: entropy, in: bands}
  sharp: {type: sharpness, in: gray}
  dump: {type: export, in: entropy, file: entropy.h5}
  pixels: {type: export, in: gray, file: gray.h5}
  sharps: {type: export, in: sharp, file: sharp.h5}
"""


class Commands(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("g.yaml", BANDS)

    def reasons(self, *words):
        return {row["node"]: row["why"] for row in rows_of(self.morphflow("plan", *words).stdout)}

    def test_plan_says_why_and_changes_nothing(self):
        self.assertEqual(self.reasons("g.yaml")["faces"], "not run before")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["g.yaml"])
        self.morphflow("run", "g.yaml")
        reasons = self.reasons("g.yaml", "levels=2")
        self.assertEqual((reasons["bands"], reasons["entropy"]), ("levels: 3 -> 2", "upstream: bands"))
        self.assertEqual(self.reasons("g.yaml", "people=9")["faces"], "12 new photos")
        self.write("copy.yaml", BANDS.replace("detector: landmarks", "detector: landmarks, size: 128"))
        self.assertIn("size: [160,160] -> [128,128]", self.reasons("copy.yaml")["faces"])

    def test_graphviz_draws_the_plan_with_its_text_intact(self):
        label = 'a"b\\N&lt;'
        self.write("g.yaml", BANDS + f"  way: {{type: cases, axis: way, of: {{'{label}': entropy}}}}")
        self.write("plan.dot", self.morphflow("plan", "g.yaml", "--dot").stdout)
        texts = [
            text.strip() for text in ElementTree.fromstring(self.call("dot", "-Tsvg", "plan.dot").stdout).itertext()
        ]
        self.assertLessEqual({"faces", "faces->gray", "run: not run before", label}, set(texts))

    def test_check_gives_wrong_shapes_and_leaks_beside_wrong_words(self):
        self.write(
            "g.yaml",
            """nodes:
  drawn: {type: drawn_faces, people: 6}
  made: {type: morph, in: drawn, partners: 1}
  faces: {type: align, in: made, detector: landmarks}
  hog: {type: hog, in: faces}
  gray: {type: grayscale, in: faces}
  bands: {type: dwt, in: gray, level: 3}
  ulbp: {type: ulbp, in: gray}
  forest: {type: random_forest, in: ulbp}
  scores: {type: predict, in: ulbp, model: forest}
  results: {type: metrics, in: scores}""",
        )
        self.assertRegex(
            self.morphflow("check", "g.yaml", status=2).stderr, r"(?s):5:.*colour.*:7:.*'levels'.*:11:.*leak"
        )

    def test_trials_keep_every_class_and_spare_the_whole_run(self):
        self.draw_corpus(40)
        self.morphflow("run", *MAIN_JOB)
        whole = self.read("results/handcrafted/scores.csv")
        rows = rows_of(self.morphflow("show", *MAIN_JOB[:1], "split", *MAIN_JOB[1:], "--limit", "60").stdout)
        self.assertLessEqual(len(rows), 60)
        self.assertEqual({row["tool"] for row in rows}, {"", "blend", "splice", "retouched"})
        self.morphflow("run", *MAIN_JOB, "--limit", "60")
        self.assertIn("trial on at most 60", self.read("results/handcrafted-trial/report.html"))
        shutil.rmtree(self.folder / "cache")
        self.morphflow("run", *MAIN_JOB, "detector=hog", "--until", "main.tall")
        nodes = self.record("results/handcrafted-trial")["nodes"]
        self.assertGreater(nodes["main.tall"]["computed"], 0)
        self.assertEqual(nodes["main.hog"]["computed"] + nodes["main.square"]["computed"], 0)
        self.assertEqual(self.read("results/handcrafted/scores.csv"), whole)
        self.assertIn("did you mean 'main.hog'?", self.morphflow("run", *MAIN_JOB, "--until", "hog", status=2).stderr)

    def test_the_trace_accounts_for_every_row(self):
        self.morphflow("run", "g.yaml", "--out", "out", "--trace", "trace.json")
        counts = Counter()
        for event in json.loads(self.read("trace.json"))["traceEvents"]:
            self.assertEqual((event["ph"], event["dur"] >= 0), ("X", True))
            counts[event["name"]] += event.get("args", {}).get("count", 0)
        self.assertEqual(+counts, +Counter({name: node["computed"] for name, node in self.record()["nodes"].items()}))

    def test_exports_open_in_h5py_and_show_prints_the_same(self):
        self.morphflow("run", "g.yaml", "--out", "out")
        shown = rows_of(self.morphflow("show", "g.yaml", "entropy", "--rows", "2").stdout)
        with h5py.File(self.folder / "out/entropy.h5") as file:
            self.assertEqual((file["data"].dtype, file["data"].shape), (np.float32, (6, 48)))
            self.assertEqual([row["path"] for row in shown], list(file["path"].asstr()[:2]))
            numbers = [[np.float32(row[name]) for name in file["names"].asstr()] for row in shown]
            np.testing.assert_array_equal(numbers, file["data"][:2])

    def test_sharpness_is_the_variance_of_the_laplacian(self):
        self.morphflow("run", "g.yaml", "--out", "out")
        with h5py.File(self.folder / "out/gray.h5") as gray, h5py.File(self.folder / "out/sharp.h5") as sharp:
            face = np.pad(gray["data"][0, :, :, 0].astype(float), 1, mode="reflect")
            edges = face[2:, 1:-1] + face[:-2, 1:-1] + face[1:-1, 2:] + face[1:-1, :-2] - 4 * face[1:-1, 1:-1]
            np.testing.assert_allclose(sharp["data"][0, 0], edges.var(), rtol=1e-5)

    def test_every_node_of_the_main_job_can_be_shown(self):
        self.draw_corpus()
        for node in self.reasons(*MAIN_JOB):
            ended = self.morphflow("show", MAIN_JOB[0], node, *MAIN_JOB[1:], "--rows", "2")
            sheet = self.folder / f"results/handcrafted.{node}.png"
            self.assertTrue(sheet.exists() or rows_of(ended.stdout) or node == "photos.audit", node)
        bands = self.folder / "results/handcrafted.main.bands.png"
        self.assertEqual(struct.unpack(">II", bands.read_bytes()[16:24]), (8 + 8 * 200, 8 + 12 * 230))
        self.assertEqual(bands.stat().st_mode & 0o077, 0)

    def test_rows_that_are_cases_can_be_shown(self):
        self.write("g.yaml", BANDS + "  pairs: {type: pair, in: corpus}\n")
        self.write("g.yaml", self.read("g.yaml") + "  both: {type: cases, axis: side, of: {a: pairs, b: pairs}}\n")
        shown = rows_of(self.morphflow("show", "g.yaml", "both").stdout)
        self.assertEqual(Counter(row["side"] for row in shown), {"a": 3, "b": 3})

    def test_output_that_is_lost_is_an_error(self):
        with Path("/dev/full").open("w") as full:
            for words in (["show", "g.yaml", "sharp"], ["plan", "g.yaml"], ["nodes", "dwt"]):
                self.assertIn("No space left", self.morphflow(*words, stdout=full, status=1).stderr)

    def test_help_lists_the_params_of_each_shipped_graph(self):
        for graph in (SOURCE / "graphs").glob("*.yaml"):
            self.assertIn("  seed=1\n", self.morphflow("run", graph.stem, "--help").stdout)
        self.assertIn("detector=bands,ulbp,hog", self.morphflow("run", "handcrafted", "--help").stdout)
        self.assertIn("manifest=  (required)", self.morphflow("run", "band_ranking", "--help").stdout)

    def test_an_installation_runs_graphs_by_name_and_completes_words(self):
        self.call("cmake", "--install", PROGRAM.parents[1], "--prefix", "usr")
        self.environment["PATH"] = f"{self.folder}/usr/bin:{self.environment['PATH']}"
        shutil.copy(self.folder / "usr/share/morphflow/graphs/demo.yaml", self.folder / "mine.yaml")
        for graph in ("demo", "mine.yaml"):
            self.morphflow("run", graph, "people=12", "--out", "out")
        self.assertIn(
            f"{self.folder}/usr/share/morphflow/graphs/demo.yaml", self.morphflow("run", "demo", "--help").stdout
        )
        self.assertTrue((self.folder / "usr/share/morphflow/schemas/graph.schema.json").exists())
        script = """source usr/share/bash-completion/completions/morphflow
                    COMP_LINE=$1 COMP_POINT=${#1}; _morphflow morphflow; echo "${COMPREPLY[@]}" """
        for line, words in {
            "pl": "plan",
            "run hand": "handcrafted",
            "run min": "mine.yaml",
            "run handcrafted manifest=a.csv det": "detector=",
            "run handcrafted --unt": "--until",
            "show mine.yaml main.fo": "main.forest",
            "nodes onnx_s": "onnx_score",
        }.items():
            self.assertEqual(self.call("bash", "-c", script, "-", f"morphflow {line}").stdout.strip(), words)


if __name__ == "__main__":
    unittest.main()
