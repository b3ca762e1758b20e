"""From photos without landmarks to a detector that another program uses, on real faces."""

import os
import re
import sys
import unittest
from pathlib import Path

from program import PROGRAM, SOURCE, ProgramTest, rows_of

ASSETS = Path(os.environ.get("MORPHFLOW_ASSETS", "absent")).resolve()
PREDICTOR = "shape_predictor_68_face_landmarks.dat"
PREDICTORS = [path for folder in (ASSETS / "dlib68", Path("/usr/share/dlib")) for path in folder.glob(PREDICTOR)]
PUPILS = """params: {manifest: , model: }
nodes:
  corpus: {type: manifest, path: $manifest}
  points: {type: find_landmarks, in: corpus, model: $model}
"""


class RealFaces(ProgramTest):
    def build_example(self):
        build = PROGRAM.parent.parent
        known = dict(re.findall(r"^CMAKE_(\w+):\w+=(.*)", (build / "CMakeCache.txt").read_text(), re.MULTILINE))
        example = SOURCE / "tests/scoring/example"
        settings = [f"-DCMAKE_{name}={known[name]}" for name in ("CXX_COMPILER", "MAKE_PROGRAM")]
        settings.append(f"-DCMAKE_PREFIX_PATH={self.folder}/installed")
        self.call(known["COMMAND"], "--install", build, "--prefix", "installed")
        self.call(known["COMMAND"], "-S", example, "-B", "own", "-GNinja", *settings)
        self.call(known["COMMAND"], "--build", "own")
        self.assertIn(f"```cpp\n{(example / 'judge.cpp').read_text()}```", (SOURCE / "docs/scoring.md").read_text())

    def test_a_small_training_finds_morphs_and_needs_no_assets_afterwards(self):
        self.morphflow("run", "make_morphs", "partners=1", "tools=splice,spline", "--out", "corpus")
        ended = self.morphflow(
            "run", "best_single", "manifest=corpus/manifest.csv", "examples=400", "varied=50", "--out", "out"
        )
        self.assertLess(max(float(row["d_eer"]) for row in rows_of(ended.stdout)), 12)

        self.environment["MORPHFLOW_ASSETS"] = "absent"
        tested = self.table("out/scores.csv")[::12]
        photos = ["corpus/" + row["path"] for row in tested]
        scored = rows_of(self.morphflow("score", "out/detector.h5", *photos).stdout)
        self.assertEqual([row["score"] for row in scored], [row["score"] for row in tested])

        self.build_example()
        lines = self.call("own/judge", "out/detector.h5", *photos).stdout.splitlines()
        for line, row in zip(lines, scored, strict=True):
            self.assertAlmostEqual(float(line.split()[0]), float(row["score"]), 5)
            self.assertEqual(line.endswith("morph"), row["decision"] == "morph")
        self.assertIn("damaged", self.call("own/judge", photos[0], status=1).stderr)

    @unittest.skipUnless(PREDICTORS, "it needs `morphflow fetch dlib68`, or Debian's libdlib-data")
    def test_photos_without_landmarks_are_morphed(self):
        photos = sorted((ASSETS / "canada").glob("*.jpg"))[::4]
        self.write_table("plain.csv", [{"path": photo, "label": "bonafide"} for photo in photos])
        self.write("pupils.yaml", PUPILS)
        shown = self.morphflow("show", "pupils.yaml", "points", "manifest=plain.csv", f"model={PREDICTORS[0]}")
        for photo, row in zip(photos, rows_of(shown.stdout), strict=True):
            found = [float(value) for value in list(row.values())[-136:]]
            marked = [float(word) for word in photo.with_suffix(".tem").read_text().split()[1:5]]
            centres = [sum(found[2 * first + axis : 2 * first + 12 : 2]) / 6 for first in (36, 42) for axis in (0, 1)]
            # A pupil lies a little above the middle of its lids.
            for centre, pupil, share in zip(centres, marked, (0.025, 0.07) * 2, strict=True):
                self.assertAlmostEqual(centre, pupil, delta=share * (marked[2] - marked[0]))

        words = ("manifest=plain.csv", f"landmarks={PREDICTORS[0]}", "tools=splice,spline")
        self.morphflow("run", "make_morphs", *words, "--out", "corpus")
        self.assertEqual([row["tool"] for row in self.table("corpus/manifest.csv")].count("spline"), 5)
        self.assertEqual(self.table("corpus/failures.csv"), [])


if __name__ == "__main__":
    if not all((ASSETS / name).exists() for name in ("london", "canada", "yunet", "mtcnn")):
        sys.exit(77)
    unittest.main()
