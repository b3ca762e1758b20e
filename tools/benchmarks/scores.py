"""`morphflow metrics` beside pyeer and bob.measure, each from its files to its table in a process of its own."""

import csv
import sys

import numpy as np
from harness import ROOT, Bench, expect, show_ratio, time_command

SCORES = 1_000_000
ROUNDS = 3
PYEER = """
from pyeer.eer_info import get_eer_stats
scores = [[float(line) for line in open(name)] for name in ("true.txt", "false.txt")]
print(100 * get_eer_stats(*scores).eer)
"""
BOB = """
import bob.measure as measure
from bob.measure.load import split
false, true = (scores.astype(float) for scores in split("bob.txt"))
for rate in (0.01, 0.05, 0.1):
    measure.farfrr(false, true, measure.far_threshold(false, true, rate))
    measure.farfrr(false, true, measure.frr_threshold(false, true, rate))
print(100 * measure.eer(false, true))
"""


def metrics(bench: Bench) -> None:
    random = np.random.default_rng(1)
    is_true = random.random(SCORES) < 0.3
    scores = random.normal(size=SCORES) + 2 * is_true
    np.savetxt(bench.folder / "true.txt", scores[is_true], "%.12f")
    np.savetxt(bench.folder / "false.txt", scores[~is_true], "%.12f")
    np.savetxt(bench.folder / "bob.txt", np.c_[2 * is_true - 1, scores], "%d %.12f")
    for peer, script, words in (
        ("pyeer", PYEER, ["--bonafide", "true.txt", "--morph", "false.txt"]),
        ("bob.measure", BOB, ["bob.txt", "--morph-label", "-1"]),
    ):
        command = [str(ROOT / "build/bin/morphflow"), "metrics", *words, "--higher", "bonafide", "--no-intervals"]
        ours, theirs = (
            min((time_command(each, bench.folder) for _ in range(ROUNDS)), key=lambda timed: timed.seconds)
            for each in (command, [sys.executable, "-c", script])
        )
        show_ratio("Error rates of a million scores", peer, theirs.seconds, ours.seconds)
        expect(
            abs(float(next(csv.DictReader(ours.output.splitlines()))["d_eer"]) - float(theirs.output)) < 0.01,
            "the D-EER",
        )
