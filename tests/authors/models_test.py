"""The nodes that bring in models from elsewhere."""

import signal
import unittest
from pathlib import Path

import h5py
import numpy as np
from program import SOURCE, ProgramTest

START = """nodes:
  corpus: {type: manifest, path: corpus/manifest.csv}
  split: {type: subject_split, in: corpus}
  faces: {type: align, in: corpus, detector: landmarks, size: 112}
  pixels: {type: export, in: faces, file: faces.h5}
  dump: {type: export, in: own, file: own.h5}
"""
JUDGE = "\n  results: {type: metrics, in: own, rows: split.test}"
SCRIPT = """import os, sys, time, h5py, numpy as np
with open("calls", "a") as calls:
    print(os.getpid(), sys.argv[-1], file=calls)
with h5py.File(sys.argv[-2]) as given, h5py.File(sys.argv[-1], "w") as answer:
    data = given["data"][:]
    %s
"""
MEANS = 'answer["data"] = data.mean(axis=(1, 2, 3))'


class Models(ProgramTest):
    def setUp(self):
        super().setUp()
        self.draw_corpus(10)

    def run_node(self, node, status=0, verb="run"):
        self.write("g.yaml", f"{START}  own: {node}")
        return self.morphflow(verb, "g.yaml", *(["--out", "out"] if verb == "run" else []), status=status)

    def exported(self, name):
        with h5py.File(self.folder / f"out/{name}.h5") as file:
            return file["data"][:]

    @staticmethod
    def onnx(name, more=""):
        return f"{{type: onnx_score, in: faces, model: {SOURCE}/tests/reference/{name}.onnx, {more}}}"

    def command(self, body=MEANS, more=""):
        self.write("model.py", SCRIPT % body)
        return f"{{type: command, in: faces, run: [python, model.py], {more}}}"

    def calls(self):
        return [line.split() for line in self.read("calls").splitlines()] if (self.folder / "calls").exists() else []

    def test_onnx_scores_are_what_numpy_gives(self):
        self.run_node(
            self.onnx("channels_last", "channels: bgr, mean: [100, 110, 120], scale: [0.01, 0.02, 0.03], index: 2")
        )
        seen = (self.exported("faces")[..., ::-1] - np.array([100, 110, 120])) * [0.01, 0.02, 0.03]
        odds = np.exp(seen.mean(axis=(1, 2)))
        np.testing.assert_allclose(self.exported("own")[:, 0], odds[:, 2] / odds.sum(axis=1), rtol=1e-3)
        self.run_node(self.onnx("brightness", "scale: 0.002, higher: bonafide"))
        np.testing.assert_allclose(
            self.exported("own")[:, 0], 1 - 0.002 * self.exported("faces").mean(axis=(1, 2, 3)), rtol=1e-3
        )
        for more, message in (
            ("index: 3", "has 3 numbers"),
            ("output: x", "means, peaks"),
            ("mean: [1, 2]", "each of the 3"),
        ):
            self.assertIn(message, self.run_node(self.onnx("channels_first", more), status=2).stderr)

    def test_a_training_manifest_is_under_the_leak_check(self):
        rows = self.table("corpus/manifest.csv")
        self.write_table("corpus/trained.csv", [row for row in rows if row["split"] == "train"])
        self.write_table("people.csv", [row | {"path": f"elsewhere/{i}.jpg"} for i, row in enumerate(rows)])
        self.write_table("corpus/photos.csv", [{"path": row["path"]} for row in rows])
        through_a_fit = """
  forest: {type: random_forest, in: own, rows: split.train}
  scores: {type: predict, in: own, model: forest}
  results: {type: metrics, in: scores, rows: split.test}"""
        for make, rest in (
            (lambda more: self.onnx("brightness", more), JUDGE),
            (lambda more: self.command(more=f"gives: features, {more}"), through_a_fit),
        ):
            self.assertIn("'own' is fitted on person", self.run_node(make("trained_on: people.csv") + rest, 2).stderr)
            self.assertIn(
                "fitted on the content of", self.run_node(make("trained_on: corpus/photos.csv") + rest, 2).stderr
            )
            self.run_node(make("trained_on: corpus/trained.csv") + rest)
            self.assertNotIn("could not be checked", self.read("out/report.html") + self.read("out/run.json"))
            self.run_node(make("") + rest)
            for file in ("report.html", "run.json"):
                self.assertIn("could not be checked", self.read(f"out/{file}"))

    def test_a_command_maps_batches_and_leaves_no_faces_behind(self):
        self.run_node(self.command(more="batch: 16"))
        faces = self.exported("faces")
        np.testing.assert_allclose(self.exported("own")[:, 0], faces.mean(axis=(1, 2, 3)), rtol=1e-6)
        self.assertEqual(len(self.calls()), -(-len(faces) // 16))
        self.assertFalse(any(Path(answer).parent.exists() for _, answer in self.calls()))
        self.run_node(
            self.command('answer["data"] = data.transpose(0, 3, 1, 2)', "gives: planes, shape: [3, 112, 112]")
        )
        np.testing.assert_array_equal(self.exported("own"), faces.transpose(0, 3, 1, 2))

    def test_a_command_sees_only_the_columns_that_it_asks_for(self):
        body = 'assert set(given) == {"data", "path", "tool"}; answer["data"] = (given["tool"][:] == b"blend") * 1.0'
        self.run_node(self.command(body, "columns: Tool"))
        self.assertEqual(
            self.exported("own").sum(), sum(row["tool"] == "blend" for row in self.table("corpus/manifest.csv"))
        )

    def test_a_command_is_cached_only_if_it_lists_its_files(self):
        def calls_by(node, verb="run"):
            before = len(self.calls())
            self.run_node(node + JUDGE, verb=verb)
            return len(self.calls()) - before

        self.assertEqual([calls_by(self.command(), verb) for verb in ("check", "plan", "run", "run")], [0, 0, 1, 1])
        self.assertIn("lists no `depends`", self.morphflow("plan", "g.yaml").stdout)
        self.write("weights/a", "1")
        node = self.command(more="depends: weights")
        self.assertEqual([calls_by(node), calls_by(node)], [1, 0])
        self.write("weights/a", "2")
        self.assertEqual([calls_by(node), calls_by(node)], [1, 0])
        self.assertEqual(calls_by(self.command(MEANS + " + 1", "depends: weights")), 1)

    def test_a_command_that_fails_stops_the_run_and_says_how(self):
        for body, message in {
            "time.sleep(600)": "own: 'python' was stopped at its timeout of 3 s",
            "raise ValueError('no weights')": "ValueError: no weights",
            "os.kill(os.getpid(), 9)": "died of signal 9",
            "os.remove(sys.argv[-1])": "did not write the file",
            'answer["scores"] = [1]': "holds: scores",
            'answer["data"] = [1, 2]': "is 2, where",
            'answer["data"] = ["a"] * len(data)': "not an HDF5 file of numbers",
        }.items():
            (self.folder / "calls").unlink(missing_ok=True)
            options = "timeout: 3, batch: 16" if "sleep" in body else "batch: 16"
            self.assertIn(message, self.run_node(self.command(body, options), status=1).stderr)
            self.assertLessEqual(len(self.calls()), 2, body)
            self.assertFalse(Path(f"/proc/{self.calls()[0][0]}").exists())
        self.assertIn("cannot start 'nothing'", self.run_node("{type: command, in: faces, run: nothing}", 1).stderr)
        self.assertIn("as a list", self.run_node("{type: command, in: faces, run: python model.py}", 2).stderr)

    def test_an_interrupt_ends_the_command(self):
        self.write("g.yaml", f"{START}  own: {self.command('time.sleep(600)')}")
        with self.start("morphflow", "run", "g.yaml") as process:
            self.wait_until(self.calls)
            process.terminate()
            self.assertEqual(process.wait(60), -signal.SIGTERM)
        self.assertFalse(Path(f"/proc/{self.calls()[0][0]}").exists())


if __name__ == "__main__":
    unittest.main()
