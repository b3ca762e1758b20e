"""Every shipped graph, cold and warm, on a small corpus; the cost of each type of node; and the other commands."""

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
COMMANDS = [
    ["nodes"],
    ["scan", "small", "--pattern", r"(?<subject>\d+)(_(?<subject2>\d+))?"],
    ["metrics", "out/scores.csv"],
    ["plan", "handcrafted", "manifest=small/manifest.csv", "--cache", "cache"],
    ["show", "handcrafted", "main.tall", "manifest=small/manifest.csv", "--cache", "cache"],
    ["submit", "handcrafted", "manifest=small/manifest.csv", "--dry-run", "--cache", "cache"],
    ["cache", "list", "--cache", "cache"],
    ["cache", "verify", "--cache", "cache"],
    ["cache", "clean", "--cache", "cache"],
]


def graphs(bench: Bench) -> None:
    bench.run("make_morphs", "partners=1", out="small")
    seconds: dict[str, float] = defaultdict(float)
    calls: Counter[str] = Counter()
    for graph in sorted(path.stem for path in (ROOT / "graphs").glob("*.yaml")):
        own = {"demo": [], "make_morphs": ["partners=1"]}.get(graph, ["manifest=small/manifest.csv"])
        words = [*own, *WORDS.get(graph, [])]
        cold = bench.run(graph, *words)
        by_type: dict[str, float] = defaultdict(float)
        for node in bench.nodes().values():
            by_type[node["type"]] += node["seconds"]
            seconds[node["type"]] += node["seconds"]
            calls[node["type"]] += node["computed"]
        dearest = max(by_type, key=by_type.__getitem__)
        warm = bench.run(graph, *words, cold=False).seconds
        print(
            f"{graph:24} cold {cold.seconds:6.1f} s {cold.megabytes:5.0f} MB   warm {warm:5.2f} s   "
            f"{dearest} takes {by_type[dearest] / sum(by_type.values()):.0%}",
            flush=True,
        )
    for kind in sorted(kind for kind in calls if calls[kind]):
        print(f"  {kind:22} {1000 * seconds[kind] / calls[kind]:9.2f} ms for each of {calls[kind]} rows or fits")
    bench.run("handcrafted", "manifest=small/manifest.csv")
    for command in COMMANDS:
        name = " ".join(command[: 2 if command[0] == "cache" else 1])
        print(f"{name:24} {bench.call(*command).seconds:6.2f} s")
