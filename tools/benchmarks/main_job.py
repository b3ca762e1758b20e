"""graphs/handcrafted.yaml beside the same job in Python."""

import csv
import re
import statistics
import sys

from harness import THREADS, Bench, assets, expect, show_ratio, time_command

REPEATS = 3


def main_job(bench: Bench) -> None:
    if not bench.baseline.exists():
        print(f"Main job, cold: {bench.run('handcrafted', f'manifest={bench.london}').seconds:.1f} s")
        print(f"  There is no {bench.baseline} to set it against; --baseline names the script")
        return
    manifest = f"manifest={bench.london}"
    model = next((assets() / "yunet").glob("*.onnx"))
    ours, theirs = [], []
    for _ in range(REPEATS):
        theirs.append(time_command([sys.executable, bench.baseline, bench.london, model, str(THREADS)], bench.folder))
        ours.append(bench.run("handcrafted", manifest))
    cold = statistics.median(run.seconds for run in ours)
    nodes = bench.nodes()
    show_ratio("Main job, cold", "Python", statistics.median(run.seconds for run in theirs), cold)
    warm = statistics.median(bench.run("handcrafted", manifest, cold=False).seconds for _ in range(REPEATS))
    show_ratio("Main job, warm", "its cold run", cold, warm)
    show_ratio(
        "Main job, new forests", "its cold run", cold, bench.run("handcrafted", manifest, "seed=2", cold=False).seconds
    )
    finding = (nodes["corpus"]["seconds"] + nodes["photos.eyes"]["seconds"]) / THREADS
    print(f"  {nodes['corpus']['computed']} photos, at most {max(run.megabytes for run in ours):.0f} MB; ", end="")
    print(f"decoding and detection take {finding:.2f} s of the cold run")

    rates = {(row["detector"], row["tool"]): row for row in csv.DictReader(ours[-1].output.splitlines())}
    for detector, tool, rate in re.findall(r"(\w+) +(\w+) +D-EER +([\d.]+)", theirs[-1].output):
        own, low, high = (float(rates[detector, tool][name]) for name in ("d_eer", "d_eer_low", "d_eer_high"))
        print(f"  D-EER % {detector:6} {tool:10} Python {rate:>5}   morphflow {own:4.1f} ({low:.0f} - {high:.0f})")
        expect(low <= float(rate) <= high, f"the D-EER of {detector} on {tool}")
