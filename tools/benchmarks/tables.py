"""Rankings and classifiers on seeded tables, beside praznik, ranger and scikit-learn.

Each side is timed from the table in memory to the result, and so without reading it.
"""

import csv
import json
from functools import partial

import h5py
import numpy as np
from harness import THREADS, Array, Bench, expect, show_ratio, time_call, time_command
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

ROWS = 1200
PICKS = 200
REPEATS = 3
READ_IN_R = """
labels <- factor(readBin("labels.bin", "integer", {rows}))
table <- as.data.frame(matrix(readBin("table.bin", "double", {rows} * {columns}, 4), {rows}, byrow = TRUE))
"""
PRAZNIK = """
table[] <- lapply(table, factor)
for (method in list(praznik::MRMR, praznik::JMI, praznik::CMIM)) {{
  seconds <- system.time(picks <- method(table, labels, {picks}, threads = {threads})$selection - 1)[["elapsed"]]
  cat("[", seconds, ", [", paste(picks, collapse = ","), "]]\\n")
}}
"""
RANGER = """
cat(median(replicate(3, system.time(ranger::ranger(x = table, y = labels, num.trees = 300, probability = TRUE,
  min.node.size = 1, num.threads = {threads}, oob.error = FALSE))[["elapsed"]])))
"""
RANKING = """
params: {method: , count: }
nodes:
  table: {type: feature_table, path: table.h5}
  ranking: {type: mi_rank, in: table, method: $method, count: $count, bins: 8}
  dump: {type: export, in: ranking, file: ranking.csv}
"""
CLASSIFIER = """
nodes:
  table: {type: feature_table, path: table.h5}
  others: {type: feature_table, path: others.h5}
  model: {in: table, type: TYPE}
  scores: {type: predict, in: others, model: model}
  dump: {type: export, in: scores, file: scores.h5}
"""


def correlated_table(rows: int, columns: int) -> tuple[Array, Array]:
    """Features that are noisy mixtures of 50 causes, which the class shifts a little."""
    random = np.random.default_rng(7)
    labels = random.integers(0, 2, rows, np.int32)
    causes = random.normal(size=(rows, 50)) + np.outer(labels, random.normal(0, 0.3, 50))
    mixing = random.normal(size=(50, columns)) * (random.random((50, columns)) < 0.1)
    return (causes @ mixing + random.normal(0, 2, (rows, columns))).astype(np.float32), labels


def save(bench: Bench, name: str, table: Array, labels: Array) -> None:
    with h5py.File(bench.folder / f"{name}.h5", "w") as file:
        file["data"] = table
        file["label"] = ["morph" if label else "bonafide" for label in labels]


def run_r(bench: Bench, script: str, table: Array, labels: Array) -> str:
    table.tofile(bench.folder / "table.bin")
    labels.tofile(bench.folder / "labels.bin")
    text = (READ_IN_R + script).format(rows=len(labels), columns=table.shape[1], picks=PICKS, threads=THREADS)
    (bench.folder / "peer.R").write_text(text)
    return time_command(["Rscript", "peer.R"], bench.folder).output


def node_seconds(bench: Bench, graph: str, node: str, *words: str) -> float:
    def once() -> float:
        bench.run(graph, *words)
        return float(bench.nodes()[node]["seconds"])

    return float(np.median([once() for _ in range(REPEATS)]))


def selection(bench: Bench) -> None:
    """Both sides get the same eight levels, which praznik has as factors before its clock starts."""
    numbers, labels = correlated_table(ROWS, 43200)
    levels = (numbers.argsort(axis=0).argsort(axis=0) * 8 // ROWS).astype(np.float32)
    save(bench, "table", levels, labels)
    answers = [json.loads(line) for line in run_r(bench, PRAZNIK, levels, labels).splitlines()]
    for method, peer, (seconds, picks) in zip(
        ("mrmr_mid", "cmim2", "cmim"), ("MRMR", "JMI", "CMIM"), answers, strict=True
    ):
        ours = node_seconds(bench, RANKING, "ranking", f"method={method}", f"count={PICKS}")
        show_ratio(f"{method}, {PICKS} of 43,200", f"praznik {peer}", seconds, ours)
        with (bench.folder / "out/ranking.csv").open() as file:
            expect([int(row["name"]) for row in csv.DictReader(file)] == picks, f"the picks of {method}")
    save(bench, "table", numbers, labels)
    unbinned = node_seconds(bench, RANKING, "ranking", "method=cmim", f"count={PICKS}")
    print(f"  cmim on the numbers themselves: {unbinned:.3f} s")
    many = bench.run(RANKING, "method=cmim2", "count=5000")
    print(f"  cmim2, 5,000 of 43,200, whole command: {many.seconds:.1f} s, {many.megabytes:.0f} MB")


def classifiers(bench: Bench) -> None:
    numbers, labels = correlated_table(3 * ROWS, 1000)
    train, test = (numbers[:ROWS], labels[:ROWS]), (numbers[ROWS:], labels[ROWS:])
    save(bench, "table", *train)
    save(bench, "others", *test)
    peers = {
        "random_forest": RandomForestClassifier(300, n_jobs=THREADS, random_state=0),
        "decision_tree": DecisionTreeClassifier(min_samples_leaf=5, random_state=0),
        "logistic_regression": LogisticRegression(max_iter=500),
        "svm, kernel: linear": SVC(kernel="linear"),
        "svm, kernel: rbf": SVC(),
        "mlp": MLPClassifier(random_state=0),
        "knn": KNeighborsClassifier(15, weights="distance"),
    }
    for name, model in peers.items():
        ours = node_seconds(bench, CLASSIFIER.replace("TYPE", name), "model")
        peer = make_pipeline(StandardScaler(), model)
        seconds = float(np.median([time_call(partial(peer.fit, *train))[0] for _ in range(REPEATS)]))
        show_ratio(f"{name}, 1,200 x 1,000", "scikit-learn", seconds, ours)
        if name == "random_forest":
            show_ratio(f"{name}, 1,200 x 1,000", "ranger", float(run_r(bench, RANGER, *train)), ours)
        scores = peer.decision_function(test[0]) if isinstance(model, SVC) else peer.predict_proba(test[0])[:, 1]
        theirs = roc_auc_score(test[1], scores)
        own = roc_auc_score(test[1], h5py.File(bench.folder / "out/scores.h5")["data"][:, 0])
        print(f"  AUC on 2,400 other rows: scikit-learn {theirs:.3f}, morphflow {own:.3f}")
        expect(own > theirs - 0.03, f"the accuracy of {name}")
