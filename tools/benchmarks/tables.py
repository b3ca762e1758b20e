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

# Rows, columns and picks: a wide table and a tall one.
RANKED = [(1200, 43200, 200), (50_000, 200, 50)]
# Rows, columns and repeats.
CLASSIFIED = [(1200, 1000, 3), (300, 20_000, 1), (10_000, 50, 1)]
READ = [(100, 43200), (100_000, 48)]
TEST_ROWS = 2400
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
cat(system.time(ranger::ranger(x = table, y = labels, num.trees = 300, probability = TRUE,
  min.node.size = 1, num.threads = {threads}, oob.error = FALSE))[["elapsed"]])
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
CONVERSION = """
nodes:
  table: {type: feature_table, path: table.csv}
  dump: {type: export, in: table, file: table.h5}
"""
CLASSIFIERS = {
    "random_forest": RandomForestClassifier(300, n_jobs=THREADS, random_state=0),
    "decision_tree": DecisionTreeClassifier(min_samples_leaf=5, random_state=0),
    "logistic_regression": LogisticRegression(max_iter=500),
    "svm, kernel: linear": SVC(kernel="linear"),
    "svm, kernel: rbf": SVC(),
    "mlp, epochs: 200": MLPClassifier(random_state=0),
    "knn": KNeighborsClassifier(15, weights="distance"),
}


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


def run_r(bench: Bench, script: str, table: Array, labels: Array, picks: int = 0) -> str:
    table.tofile(bench.folder / "table.bin")
    labels.tofile(bench.folder / "labels.bin")
    text = (READ_IN_R + script).format(rows=len(labels), columns=table.shape[1], picks=picks, threads=THREADS)
    (bench.folder / "peer.R").write_text(text)
    return time_command(["Rscript", "peer.R"], bench.folder).output


def praznik(bench: Bench, levels: Array, labels: Array, picks: int) -> list[tuple[float, list[int]]]:
    """The seconds and the picks of MRMR, JMI and CMIM."""
    return [tuple(json.loads(line)) for line in run_r(bench, PRAZNIK, levels, labels, picks).splitlines()]


def node_seconds(bench: Bench, graph: str, node: str, *words: str, repeats: int = 3) -> float:
    def once() -> float:
        bench.run(graph, *words)
        return float(bench.nodes()[node]["seconds"])

    return float(np.median([once() for _ in range(repeats)]))


def selection(bench: Bench) -> None:
    """Both sides get the same eight levels, which praznik has as factors before its clock starts."""
    for rows, columns, count in RANKED:
        numbers, labels = correlated_table(rows, columns)
        levels = (numbers.argsort(axis=0).argsort(axis=0) * 8 // rows).astype(np.float32)
        save(bench, "table", levels, labels)
        for method, peer, (seconds, picks) in zip(
            ("mrmr_mid", "cmim2", "cmim"), ("MRMR", "JMI", "CMIM"), praznik(bench, levels, labels, count), strict=True
        ):
            ours = node_seconds(bench, RANKING, "ranking", f"method={method}", f"count={count}")
            show_ratio(f"{method}, {count} of {rows:,} x {columns:,}", f"praznik {peer}", seconds, ours)
            with (bench.folder / "out/ranking.csv").open() as file:
                expect([int(row["name"]) for row in csv.DictReader(file)] == picks, f"the picks of {method}")


def classifiers(bench: Bench) -> None:
    for rows, columns, repeats in CLASSIFIED:
        numbers, labels = correlated_table(rows + TEST_ROWS, columns)
        train, test = (numbers[:rows], labels[:rows]), (numbers[rows:], labels[rows:])
        save(bench, "table", *train)
        save(bench, "others", *test)
        for name, model in CLASSIFIERS.items():
            work = f"{name}, {rows:,} x {columns:,}"
            ours = node_seconds(bench, CLASSIFIER.replace("TYPE", name), "model", repeats=repeats)
            peer = make_pipeline(StandardScaler(), model)
            seconds = float(np.median([time_call(partial(peer.fit, *train))[0] for _ in range(repeats)]))
            show_ratio(work, "scikit-learn", seconds, ours)
            if name == "random_forest":
                show_ratio(work, "ranger", float(run_r(bench, RANGER, *train)), ours)
            scores = peer.decision_function(test[0]) if isinstance(model, SVC) else peer.predict_proba(test[0])[:, 1]
            theirs = roc_auc_score(test[1], scores)
            with h5py.File(bench.folder / "out/scores.h5") as file:
                own = roc_auc_score(test[1], file["data"][:, 0])
            print(f"  AUC on {TEST_ROWS:,} other rows: scikit-learn {theirs:.3f}, morphflow {own:.3f}")
            expect(own > theirs - 0.03, f"the accuracy of {name}")


def reading(bench: Bench) -> None:
    """morphflow's time is that of a whole command, which also hashes each row and writes the table as HDF5."""
    for rows, columns in READ:
        numbers, _ = correlated_table(rows, columns)
        path = bench.folder / "table.csv"
        header = ",".join(["path", *(f"x{i}" for i in range(columns))])
        np.savetxt(path, np.c_[np.arange(rows), numbers], "%.9g", ",", header=header, comments="")
        seconds, theirs = time_call(partial(np.loadtxt, path, np.float32, delimiter=",", skiprows=1))
        show_ratio(f"A CSV file of {rows:,} x {columns:,}", "NumPy", seconds, bench.run(CONVERSION).seconds)
        with h5py.File(bench.folder / "out/table.h5") as file:
            expect(np.array_equal(file["data"], theirs[:, 1:]), "the table")
