"""The sweep of graphs/mi_selection.yaml beside scikit-image, praznik and scikit-learn, with features computed once.

praznik has no NMIFS, so neither side runs it.
"""

import csv
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from multiprocessing import Pool
from pathlib import Path

import cv2
import numpy as np
from features import patterns
from harness import THREADS, Array, Bench, assets, expect, show_ratio, time_call
from photos import eyes_in
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import det_curve
from tables import praznik

METHODS = "mrmr_mid,cmim2,cmim"
MOST = {"intensity": 5000, "hog": 1000, "ulbp": 400}
STEP = 100
BINS = 8
SIZE = (180, 240)
EYES = np.array([45 + 80j, 135 + 80j])


def features_of(paths: list[Path]) -> list[tuple[Array, Array, Array]]:
    cv2.setNumThreads(1)
    detector = cv2.FaceDetectorYN.create(next((assets() / "yunet").glob("*.onnx")), "", (224, 224), 0.7)
    hog = cv2.HOGDescriptor(SIZE, (18, 20), (18, 20), (18, 20), 9)
    found = []
    for photo in map(cv2.imread, paths):
        left, right = eyes_in(photo, detector).reshape(2, 2) @ [1, 1j]
        turn = (EYES[1] - EYES[0]) / (right - left)
        shift = EYES[0] - turn * left
        grey = cv2.GaussianBlur(cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY), (0, 0), 0.35 * (abs(turn) ** -2 - 1) ** 0.5)
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        face = cv2.warpAffine(grey, matrix, SIZE, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)
        found.append((face.ravel(), hog.compute(face).ravel(), patterns(face)))
    return found


def d_eer(labels: Array, scores: Array) -> float:
    bpcer, apcer, _ = det_curve(labels, scores)
    return float(50 * (bpcer + apcer)[np.abs(bpcer - apcer).argmin()])


@dataclass
class Peer:
    bench: Bench
    rows: list[dict[str, str]]

    def __post_init__(self) -> None:
        self.labels = np.array([row["label"] == "morph" for row in self.rows], np.int32)
        self.tools = sorted({row["tool"] for row in self.rows} - {""})

    def side(self, name: str, tool: str) -> Array:
        return np.array([row["output"] == name and row["tool"] in ("", tool) for row in self.rows])

    def rates(self, table: Array, tool: str) -> tuple[float, float]:
        """The D-EER on the tool's validation rows, and the mean over the tools in the test."""
        train = self.side("train", tool)
        forest = RandomForestClassifier(300, n_jobs=THREADS, random_state=0).fit(table[train], self.labels[train])
        scores = np.zeros(len(table))
        scores[~train] = forest.predict_proba(table[~train])[:, 1]
        sides = [self.side("validation", tool), *(self.side("test", other) for other in self.tools)]
        validation, *tests = (d_eer(self.labels[side], scores[side]) for side in sides)
        return validation, statistics.mean(tests)

    def chosen_rates(self, table: Array, most: int, tool: str) -> Iterator[float]:
        train = self.side("train", tool)
        edges = np.quantile(table[train], np.arange(1, BINS) / BINS, axis=0)
        levels = (table[train] > edges[:, None]).sum(axis=0).astype(np.float32)
        self.rates(table, tool)
        for _, picks in praznik(self.bench, levels, self.labels[train], most):
            yield min(self.rates(table[:, picks[:count]], tool) for count in range(STEP, most + 1, STEP))[1]

    def sweep(self) -> dict[str, float]:
        """For each kind of feature, the mean D-EER at the counts that validation people choose."""
        paths = [self.bench.london.parent / row["path"] for row in self.rows]
        with Pool(THREADS) as pool:
            parts = pool.map(features_of, [paths[first : first + 50] for first in range(0, len(paths), 50)])
        tables = (np.array(kind, np.float32) for kind in zip(*(row for part in parts for row in part), strict=True))
        return {
            kind: statistics.mean(rate for tool in self.tools for rate in self.chosen_rates(table, most, tool))
            for (kind, most), table in zip(MOST.items(), tables, strict=True)
        }


def sweep(bench: Bench) -> None:
    words = f"manifest={bench.london}", f"methods={METHODS}"
    ours = bench.run("mi_selection", *words)
    shares: dict[str, float] = defaultdict(float)
    for node in bench.nodes().values():
        shares[node["type"]] += node["seconds"]
    dearest = max(shares, key=shares.__getitem__)
    print(f"  morphflow: {ours.seconds:.0f} s, of which {dearest} takes {shares[dearest] / sum(shares.values()):.0%}")
    split = bench.call("show", "mi_selection", "data.split", *words, "--cache", "cache").output
    rows = [row for row in csv.DictReader(split.splitlines()) if row["role"] != "live"]
    seconds, theirs = time_call(Peer(bench, rows).sweep)
    show_ratio("The mi_selection sweep", "praznik, scikit-learn", seconds, ours.seconds)
    chosen = [row for row in csv.DictReader(ours.output.splitlines()) if row["features"] == "chosen"]
    for kind, rate in theirs.items():
        own = statistics.mean(float(row["d_eer"]) for row in chosen if row["detector"] == kind and row["tool"] != "all")
        print(f"  mean D-EER % {kind:10} Python {rate:4.1f}   morphflow {own:4.1f}")
        expect(abs(own - rate) < 5, f"the D-EER of {kind}")
