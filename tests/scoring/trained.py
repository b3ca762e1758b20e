"""Detectors that are trained on drawn faces, whose eyes come from their landmark files."""

from program import ProgramTest, rows_of

JOB = ("manifest=corpus/manifest.csv", "eyes=landmarks")
DRAW = """nodes:
  drawn: {type: drawn_faces, people: 30, size: [288, 360]}
  made: {type: morph, in: drawn, partners: 1, size: [240, 300], eye_share: 0.27}
  files: {type: encode_jpeg, in: made}
  corpus: {type: write_corpus, in: files}
"""


class TrainedTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("draw.yaml", DRAW)
        self.morphflow("run", "draw.yaml", "--out", "corpus")
        self.rows = self.table("corpus/manifest.csv")
        self.write_table("corpus/test.csv", [row for row in self.rows if row["split"] == "test"])

    def train(self, graph, *words):
        self.morphflow("run", graph, *JOB, *words, "--out", "out")

    def score(self, *words, **options):
        return rows_of(self.morphflow("score", "out/detector.h5", *words, **options).stdout)
