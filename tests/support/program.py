"""Runs the built program as a user would, in a scratch folder that also holds its cache."""

import csv
import json
import os
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

SOURCE = Path(os.environ["MORPHFLOW_TEST_SOURCE"])
PROGRAM = Path(os.environ["MORPHFLOW_TEST_PROGRAM"])
DRAW = """nodes:
  drawn: {type: drawn_faces, people: %d, size: [200, 250]}
  made: {type: morph, in: drawn, partners: 1, size: [180, 225], eye_share: 0.27}
  files: {type: encode_jpeg, in: made}
  corpus: {type: write_corpus, in: files}
"""


def rows_of(text):
    return list(csv.DictReader(text.splitlines()))


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = os.environ | {
            "MORPHFLOW_CACHE": str(self.folder / "cache"),
            "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}",
        }

    def start(self, *words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(words, **({"cwd": self.folder, "env": self.environment} | pipes | options))

    def call(self, *words, status=0, **options):
        """A `status` of None allows any."""
        with self.start(*words, **options) as process:
            out, err = process.communicate()
        if status is not None:
            self.assertEqual(process.returncode, status, f"{words}\n{out}\n{err}")
        return subprocess.CompletedProcess(words, process.returncode, out, err)

    def morphflow(self, *words, **options):
        return self.call("morphflow", *words, **options)

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def read(self, name):
        return (self.folder / name).read_text()

    def table(self, name):
        return rows_of(self.read(name))

    def write_table(self, name, rows):
        with (self.folder / name).open("w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)

    def record(self, out="out"):
        return json.loads(self.read(f"{out}/run.json"))

    def draw_corpus(self, people=20, out="corpus"):
        self.write("draw.yaml", DRAW % people)
        self.morphflow("run", "draw.yaml", "--out", out)

    def computed(self, out="out"):
        return sum(node["computed"] for node in self.record(out)["nodes"].values())

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)
