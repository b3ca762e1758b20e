"""detector.h5: what it holds, and what becomes of one that is damaged, forged or from another version."""

import hashlib
import json
import random
import unittest

import h5py
from program import SOURCE, rows_of
from trained import TrainedTest

HEADER_BYTES = 512
LABELS = ("bonafide", "morph")
FROM_A_TABLE = """nodes:
  table: {type: feature_table, path: table.csv}
  split: {type: subject_split, in: table, validation: 0.4}
  model: {type: logistic_regression, in: table, rows: split.train}
  scores: {type: predict, in: table, model: model}
  verdict: {type: threshold, in: scores, rows: split.validation}
  saved: {type: save, in: verdict, rows: split.test}
"""


class DetectorFile(TrainedTest):
    def setUp(self):
        super().setUp()
        self.train("handcrafted", "trees=5", "save=hog")
        self.file = self.folder / "out/detector.h5"
        self.whole = self.file.read_bytes()

    def refusal(self):
        return self.morphflow("score", self.file, "corpus/test.csv", status=2).stderr

    def forge(self, change, version=1):
        """Changes the details, and mends the checksum."""
        self.file.write_bytes(self.whole[HEADER_BYTES:])
        with h5py.File(self.file, "r+") as file:
            details = json.loads(file["details"][()])
            change(details)
            file["details"][()] = json.dumps(details)
            file.attrs["version"] = version
        body = self.file.read_bytes()
        header = f"morphflow detector\nsha256 {hashlib.sha256(body).hexdigest()}\n".encode()
        self.file.write_bytes(header.ljust(HEADER_BYTES, b"\0") + body)

    def test_it_is_plain_hdf5_that_names_nobody(self):
        with h5py.File(self.file) as file:
            self.assertEqual((file.attrs["format_version"], file.attrs["type"]), (1, "detector"))
            details = json.loads(file["details"][()])
            self.assertLess(sum(file[name].nbytes for name in file if name != "details"), 30_000)
        self.assertEqual(details["provenance"]["sweep"], {"detector": "hog"})
        described = json.loads(self.morphflow("score", self.file).stdout)
        self.assertEqual(described, details["provenance"] | {"judges": "photos"})
        texts = {text for value in details["values"].values() for text in json.dumps(value["trained_on"]).split('"')}
        self.assertFalse(texts & {row["subject"] for row in self.rows})

    def test_any_damage_is_a_clear_error(self):
        dice = random.Random(1)
        for turn in range(40):
            place = dice.randrange(len(self.whole) if turn % 4 else HEADER_BYTES)
            flipped = self.whole[:place] + bytes([self.whole[place] ^ 1 << turn % 8]) + self.whole[place + 1 :]
            self.file.write_bytes(flipped if turn % 3 else self.whole[:place])
            self.assertRegex(self.refusal(), "cannot use the detector .*detector.h5: it is damaged")
        self.file.unlink()
        self.assertIn("No such file", self.refusal())

    def test_a_forged_one_runs_nothing_and_reads_no_file(self):
        for node, reason in [
            ({"type": "command", "in": "input", "run": ["touch", "ran"], "gives": "scores"}, "must never run code"),
            ({"type": "subgraph", "file": "draw.yaml"}, "neither a map nor a value"),
            ({"type": "onnx_score", "in": "input", "model": "a.onnx"}, "needs the file"),
        ]:

            def add(details, node=node):
                details["nodes"]["more"] = node
                details["versions"][node["type"]] = 1

            self.forge(add)
            self.assertIn(reason, self.refusal())
        self.assertFalse((self.folder / "ran").exists())

    def test_one_from_a_later_version_is_refused(self):
        self.forge(lambda details: None, version=2)
        self.assertIn("a later version", self.refusal())
        self.forge(lambda details: details["versions"].update(hog=99))
        self.assertIn("`hog` node is from a later version", self.refusal())
        self.forge(lambda details: details["versions"].pop("hog"))
        self.assertIn("does not give the version", self.refusal())

    def test_none_is_saved_from_a_table_of_features(self):
        self.write("table.csv", "subject,label,x\n" + "".join(f"{i},{LABELS[i % 2]},{i}\n" for i in range(40)))
        self.write("g.yaml", FROM_A_TABLE)
        self.assertIn("starts from photos", self.morphflow("run", "g.yaml", status=2).stderr)

    def test_one_of_format_1_still_gives_its_scores(self):
        stored = SOURCE / "tests/scoring/format_1"
        for name in ("differential", "hog"):
            scored = rows_of(self.morphflow("score", stored / f"{name}.h5", stored / "manifest.csv").stdout)
            for now, then in zip(scored, rows_of((stored / f"{name}.csv").read_text()), strict=True):
                self.assertAlmostEqual(float(now["score"]), float(then["score"]), delta=0.02)
                self.assertEqual(now["threshold"], then["threshold"])


if __name__ == "__main__":
    unittest.main()
