"""Saves detectors, and scores photos with them."""

import shutil
import unittest

from program import SOURCE
from trained import JOB, TrainedTest

SMALL_NETWORK = ("weights=none", "breadth=0.125", "epochs=1", "batch=8", "detector=bw22")
SAVING = """params: {manifest: , eyes: }
nodes:
  corpus: {type: manifest, path: $manifest}
  split: {type: subject_split, in: corpus, validation: 0.4}
  face: {type: align, in: corpus, detector: $eyes, size: 32}
  gray: {type: grayscale, in: face}
  pixels: {type: intensity, in: gray}
  %s
  fixed: {type: threshold, in: scores, rows: split.validation}
  saved: {type: save, in: fixed}
"""


class Scoring(TrainedTest):
    def expect_the_runs_scores(self, detector=None):
        shutil.rmtree(self.folder / "cache")
        scored = self.score("corpus/test.csv", "--heat-maps", "maps" if detector != "bw22" else "")
        tested = [row for row in self.table("out/scores.csv") if row.get("detector") == detector]
        self.assertGreater(len(tested), 20)
        self.assertEqual(*({(r["path"], r.get("live")): r["score"] for r in rows} for rows in (scored, tested)))
        for row in scored:
            self.assertTrue(0 <= float(row["score"]) <= 1)
            self.assertEqual(row["decision"] == "morph", float(row["score"]) >= float(row["threshold"]))
            if detector != "bw22":
                self.assertTrue((self.folder / row["heat_map"]).read_bytes().startswith(b"\x89PNG"))
        self.assertFalse((self.folder / "cache").exists())

    def test_the_best_detectors_give_the_scores_of_their_runs(self):
        for graph in ("best_single", "best_differential"):
            self.morphflow("run", graph, *JOB, "examples=20", "varied=20", "epochs=5", "--out", "out")
            self.expect_the_runs_scores()
            shutil.rmtree(self.folder / "out" if graph == "best_single" else self.folder / "maps")
        self.assertIn("judges pairs", self.morphflow("score", "out/detector.h5", "a.jpg", status=2).stderr)

    def test_a_bad_training_photo_is_one_failure(self):
        bad = next(row for row in self.rows if row["split"] == "train" and row["role"] == "document")
        self.write("corpus/" + bad["path"], "no photo")
        for _ in ("cold", "warm"):
            self.train("best_single", "examples=100", "varied=20", "epochs=1")
            self.assertEqual([row["path"] for row in self.table("out/failures.csv")], [bad["path"]])

    def test_so_do_the_papers_detectors(self):
        self.train("handcrafted", "trees=20")
        self.assertFalse((self.folder / "out/detector.h5").exists())
        unsaved = self.read("out/scores.csv")
        self.train("handcrafted", "trees=20", "save=hog")
        self.assertEqual(self.read("out/scores.csv"), unsaved)
        self.expect_the_runs_scores("hog")
        self.train("wavelet_siamese", *SMALL_NETWORK, "save=bw22")
        self.expect_the_runs_scores("bw22")
        ended = self.morphflow("check", "handcrafted", *JOB, "save=sift", status=2)
        self.assertIn("there is no 'sift' to save; this run has bands, ulbp, hog", ended.stderr)

    def test_the_leak_check_knows_the_training_people_and_their_photos(self):
        self.train("handcrafted", "trees=20", "save=hog")
        self.write("fair.csv", self.morphflow("score", "out/detector.h5", "corpus/test.csv").stdout)
        self.morphflow("metrics", "fair.csv")

        ended = self.morphflow("score", "out/detector.h5", "corpus/manifest.csv")
        self.assertRegex(ended.stderr, "leak: the detector was trained on person")
        self.write("leaky.csv", ended.stdout)
        for row in self.table("leaky.csv"):
            self.assertEqual(bool(row["trained_on"]), row["split"] == "train")
        self.assertIn("leak:", self.morphflow("metrics", "leaky.csv", status=2).stderr)

        trained = next(row for row in self.rows if row["split"] == "train" and row["role"] == "document")
        shutil.copy(self.folder / "corpus" / trained["path"], self.folder / "renamed.jpg")
        self.write_table("renamed.csv", [{"path": "renamed.jpg", "landmarks": "corpus/" + trained["landmarks"]}])
        self.assertEqual(self.score("renamed.csv")[0]["trained_on"], "the content of renamed.jpg")

    def test_each_line_gets_a_verdict_or_a_reason(self):
        self.train("handcrafted", "trees=20", "save=hog")
        good = self.table("corpus/test.csv")[0]
        self.write("corpus/close.pts", "n_points: 5\n100 100\n130 100\n115 120\n105 130\n125 130\n")
        self.write("corpus/text.jpg", "no photo")
        shutil.copy(SOURCE / "tests/reference/pictures/rgb.png", self.folder / "corpus/tiny.png")
        changes = [{}, {}, {"landmarks": "close.pts"}, {"path": "tiny.png"}, {"path": "text.jpg"}, {"path": "gone.jpg"}]
        self.write_table("corpus/mixed.csv", [good | change for change in changes])
        first, again, *others = self.score("corpus/mixed.csv")
        self.assertEqual(first, again)
        self.assertEqual([row["decision"] for row in others], ["too_small", "too_small", "failed", "failed"])
        self.assertEqual(others[0]["reason"], "its eyes are 30 pixels apart, and the detector needs 40")
        self.assertEqual({row["score"] for row in others}, {""})
        self.score("gone.jpg", status=1)
        for words in (["corpus"], ["corpus/test.csv", "a.jpg"], ["a.jpg", "--live", "b.jpg"]):
            self.score(*words, status=2)

    def test_what_cannot_be_saved_is_refused_before_any_work(self):
        predict = "\n  scores: {type: predict, in: %s, model: model}"
        forest = "\n  model: {type: random_forest, in: raw, rows: split.train}" + predict % "raw"
        for nodes, reason in [
            ("model: {type: knn, in: pixels, rows: split.train}" + predict % "pixels", "features of training photos"),
            ("scores: {type: command, in: gray, run: [sh], gives: scores}", "must never run code"),
            ("soft: {type: blur, in: gray, only: split.test}\n  raw: {type: intensity, in: soft}" + forest, "`only`"),
        ]:
            self.write("saving.yaml", SAVING % nodes)
            self.assertIn(reason, self.morphflow("check", "saving.yaml", *JOB, status=2).stderr)

    def test_calibration_refuses_the_people_that_a_network_learned_from(self):
        graph = (SOURCE / "graphs/best_single.yaml").read_text().replace("parts/", f"{SOURCE}/graphs/parts/")
        self.write("leaky.yaml", graph.replace("rows: inner.test", "rows: inner.train"))
        self.assertIn("leak: 'verdict' would judge", self.morphflow("check", "leaky.yaml", *JOB, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
