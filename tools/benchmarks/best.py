"""Training the best detectors from photos, and scoring with them."""

import csv
import io

from harness import THREADS, Bench, expect


def detector(bench: Bench) -> None:
    with bench.london.open() as file:
        rows = list(csv.DictReader(file))
    tested = bench.london.with_name("tested.csv")
    with tested.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row for row in rows if row["split"] == "test")

    for graph in ("best_single", "best_differential"):
        run = bench.run(graph, f"manifest={bench.london}")
        print(f"{graph:20} trained, tested and saved in {run.seconds:.0f} s and {run.megabytes:.0f} MB", end="")
        print(f"; D-EER {float(list(csv.DictReader(io.StringIO(run.output)))[-1]['d_eer']):.1f} %")
        with (bench.folder / "out/scores.csv").open() as file:
            expected = sorted(row["score"] for row in csv.DictReader(file))
        scoring = bench.call("score", "out/detector.h5", tested, "--threads", str(THREADS))
        scores = sorted(row["score"] for row in csv.DictReader(io.StringIO(scoring.output)))
        expect(scores == expected, "the scores of the run and of its saved detector")
        photos = [bench.london.parent / rows[0]["path"], bench.london.parent / rows[1]["path"]]
        one = bench.call("score", "out/detector.h5", *photos[: 1 if graph == "best_single" else 2])
        print(f"{'':20} scores {len(scores) / scoring.seconds:.0f} trials a second, and one in {one.seconds:.2f} s")
