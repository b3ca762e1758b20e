"""Runs morphflow and its peers in a scratch folder, and prints what they took."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]
T = TypeVar("T")
ROOT = Path(__file__).resolve().parents[2]
THREADS = 2


@dataclass
class Timed:
    seconds: float
    megabytes: float
    output: str


def time_command(words: Sequence[str | Path], folder: Path) -> Timed:
    with (folder / "stdout").open("w") as out, (folder / "stderr").open("w") as err:
        start = time.perf_counter()
        # A child of this process would start with its memory, and `time` is small.
        peak = folder / "peak"
        status = subprocess.run(["time", "-f%M", "-o", peak, *words], cwd=folder, stdout=out, stderr=err).returncode
        seconds = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"{words[0]} failed:\n{(folder / 'stderr').read_text()}")
    return Timed(seconds, int(peak.read_text()) / 1024, (folder / "stdout").read_text())


def time_call(call: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = call()
    return time.perf_counter() - start, result


def show_ratio(work: str, peer: str, theirs: float, ours: float, unit: str = "s") -> None:
    print(
        f"{work:34} {peer:28} {theirs:8.3f} {unit:2}   morphflow {ours:7.3f} {unit:2}   {theirs / ours:5.1f} x",
        flush=True,
    )


def expect(agrees: bool, what: str) -> None:
    if not agrees:
        raise SystemExit(f"morphflow and its peer disagree on {what}")


@dataclass
class Bench:
    folder: Path
    baseline: Path

    def run(self, graph: str, *words: str, cold: bool = True, threads: int = THREADS, out: str = "out") -> Timed:
        """`graph` is the name of a shipped graph, or the text of one."""
        path = ROOT / "graphs" / f"{graph}.yaml"
        if "\n" in graph:
            path = self.folder / "graph.yaml"
            path.write_text(graph)
        if cold:
            shutil.rmtree(self.folder / "cache", ignore_errors=True)
        options = ["--threads", str(threads), "--cache", "cache", "--out", out]
        return self.call("run", path, *words, *options)

    def call(self, *words: str | Path) -> Timed:
        return time_command([ROOT / "build/bin/morphflow", *words], self.folder)

    def nodes(self) -> dict[str, Any]:
        """The last run's tallies."""
        return dict(json.loads((self.folder / "out/run.json").read_text())["nodes"])

    @cached_property
    def london(self) -> Path:
        """The manifest of morphs made from London."""
        self.run("make_morphs", threads=len(os.sched_getaffinity(0)), out="london")
        return self.folder / "london/manifest.csv"


def assets() -> Path:
    return Path(os.environ["MORPHFLOW_ASSETS"])
