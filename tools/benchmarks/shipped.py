"""Every shipped graph, cold and warm, on a small corpus; the cost of each type of node; and the other commands."""

import csv
import grp
import os
from collections import Counter, defaultdict

from harness import ROOT, Bench

# These need no downloaded networks, and train for one epoch.
WORDS = {
    "best_ablation": ["epochs=1", "examples=300"],
    "best_differential": ["epochs=1", "examples=300"],
    "best_single": ["epochs=1", "examples=300"],
    "differential_baselines": ["weights=none", "detector=lbp,bsif,sift,surf,facenet"],
    "wavelet_siamese": ["weights=none", "epochs=1", "detector=bw22"],
}
# The types of node that those graphs leave out.
OTHERS = f"""
nodes:
  corpus:  {{type: manifest, path: small/manifest.csv}}
  faces:   {{type: align, in: corpus, size: 112}}
  gray:    {{type: grayscale, in: faces}}
  sharp:   {{type: sharpness, in: gray}}
  vectors: {{type: onnx_embed, in: faces, model: {ROOT}/tests/reference/channels_first.onnx}}
  scores:  {{type: onnx_score, in: faces, model: {ROOT}/tests/reference/channels_first.onnx, index: 0}}
  copies:  {{type: command, in: sharp, run: [cp], gives: features, shape: 1}}
  table:   {{type: feature_table, path: numbers.csv}}
  again:   {{type: concat, in: table}}
"""
COMMANDS = [
    ["nodes"],
    ["fetch"],
    ["scan", "small", "--pattern", r"(?<subject>\d+)(_(?<subject2>\d+))?"],
    ["metrics", "out/scores.csv"],
    ["plan", "handcrafted", "manifest=small/manifest.csv", "--cache", "cache"],
    ["show", "handcrafted", "main.tall", "manifest=small/manifest.csv", "--cache", "cache"],
    ["submit", "handcrafted", "manifest=small/manifest.csv", "--dry-run", "--cache", "cache"],
    ["cache", "list", "--cache", "cache"],
    ["cache", "verify", "--cache", "cache"],
    ["cache", "share", grp.getgrgid(os.getgid()).gr_name, "--cache", "cache"],
    ["cache", "unshare", "--cache", "cache"],
    ["cache", "clean", "--cache", "cache"],
]


def graphs(bench: Bench) -> None:
    bench.run("make_morphs", "partners=1", out="small")
    seconds: dict[str, float] = defaultdict(float)
    calls: Counter[str] = Counter()
    (bench.folder / "numbers.csv").write_text("path,number\n" + "".join(f"{i}.jpg,{i}\n" for i in range(1000)))
    for graph in [*sorted(path.stem for path in (ROOT / "graphs").glob("*.yaml")), OTHERS]:
        own = {OTHERS: [], "demo": [], "make_morphs": ["partners=1"]}.get(graph, ["manifest=small/manifest.csv"])
        words = [*own, *WORDS.get(graph, [])]
        cold = bench.run(graph, *words)
        by_type: dict[str, float] = defaultdict(float)
        for node in bench.nodes().values():
            by_type[node["type"]] += node["seconds"]
            seconds[node["type"]] += node["seconds"]
            calls[node["type"]] += node["computed"]
        name = "(other nodes)" if graph == OTHERS else graph
        dearest = max(by_type, key=by_type.__getitem__)
        warm = bench.run(graph, *words, cold=False).seconds
        print(
            f"{name:24} cold {cold.seconds:6.1f} s {cold.megabytes:5.0f} MB   warm {warm:5.2f} s   "
            f"{dearest} takes {by_type[dearest] / sum(by_type.values()):.0%}",
            flush=True,
        )
    for kind in sorted(calls):
        print(
            f"  {kind:22} {1000 * seconds[kind] / max(calls[kind], 1):9.2f} ms for each of {calls[kind]} rows or fits"
        )
    types = {row["type"] for row in csv.DictReader(bench.call("nodes").output.splitlines())}
    print(f"  In no graph here: {', '.join(sorted(types - set(calls)))}")
    bench.run("handcrafted", "manifest=small/manifest.csv")
    for command in COMMANDS:
        name = " ".join(command[: 2 if command[0] == "cache" else 1])
        print(f"{name:24} {bench.call(*command).seconds:6.2f} s")
