"""What the author of a graph waits for: `check` on every shipped graph, and `plan` on a large sweep."""

import csv
import statistics
import time

from harness import ROOT, Bench, expect

REPEATS = 21
PHOTOS = 1000
# These need no downloaded networks.
WORDS = {
    "differential_baselines": ["weights=none", "detector=lbp,bsif,sift,surf,facenet"],
    "wavelet_siamese": ["weights=none"],
}
SWEEP = """
params: {manifest: , levels: 3}
nodes:
  corpus:  {type: manifest, path: $manifest}
  split:   {type: subject_split, in: corpus}
  faces:   {type: align, in: corpus, detector: landmarks}
  gray:    {type: grayscale, in: faces}
  bands:   {type: dwt, in: gray, levels: $levels}
  entropy: {type: entropy, in: bands}
  ranking: {type: kld_rank, in: entropy, rows: split.train}
  best:    {type: take, in: entropy, ranking: ranking, count: $k, each: {k: {from: 1, to: 10, step: 1}}}
  forest:  {type: random_forest, in: best, rows: split.train, trees: 1, seed: $s,
            each: {s: {from: 1, to: 200, step: 1}}}
  scores:  {type: predict, in: best, model: forest}
  results: {type: metrics, in: scores, rows: split.test}
"""


def milliseconds(bench: Bench, *words: str) -> float:
    return 1000 * statistics.median(bench.call(*words).seconds for _ in range(REPEATS))


def authors(bench: Bench) -> None:
    manifest = f"manifest={bench.london}"
    # A run lets the cache know the photos that are a few seconds old, so that they need not be read again.
    time.sleep(3)
    bench.run("make_morphs", "--until", "photos", cold=False)
    bench.run("handcrafted", manifest, "--until", "photos.shortcuts", cold=False)
    print(f"{'Starting the program':34} {milliseconds(bench, '--version'):5.0f} ms")
    for graph in sorted(path.stem for path in (ROOT / "graphs").glob("*.yaml")):
        words = ["check", graph, *([] if graph in ("demo", "make_morphs") else [manifest]), *WORDS.get(graph, [])]
        known, new = (milliseconds(bench, *words, "--cache", cache) for cache in ("cache", "empty"))
        print(f"check {graph:28} {known:5.0f} ms   with photos that it has never read {new:5.0f} ms", flush=True)

    with bench.london.open() as whole, (part := bench.london.with_name("part.csv")).open("w") as file:
        file.writelines([line for line in whole if ",live," not in line][: PHOTOS + 1])
    (bench.folder / "sweep.yaml").write_text(SWEEP)
    plan = ["plan", "sweep.yaml", f"manifest={part}", "--cache", "cache"]
    rows = {row["node"]: row for row in csv.DictReader(bench.call(*plan).output.splitlines())}
    expect(rows["results"]["instances"] == "2000", "the size of the sweep")
    print(f"{'plan, 2,000 experiments, cold':34} {milliseconds(bench, *plan):5.0f} ms")
    bench.call("run", *plan[1:])
    print(f"{'  with everything cached':34} {milliseconds(bench, *plan):5.0f} ms")
    print(f"{'  after a change to the bands':34} {milliseconds(bench, *plan, 'levels=2'):5.0f} ms")
