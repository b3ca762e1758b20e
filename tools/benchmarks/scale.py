"""The main job on ever larger corpora of passport-sized photos, and planning for a million. It needs 20 GB of disk."""

import csv
import shutil
import statistics
import struct
from collections.abc import Callable
from pathlib import Path

from harness import THREADS, Bench, Timed

SIZES = (1_000, 10_000, 100_000)
PLANNED_ROWS = 1_000_000
REPEATS = 3


def with_comment(jpeg: bytes, number: int) -> bytes:
    return jpeg[:2] + struct.pack(">HHQ", 0xFFFE, 10, number) + jpeg[2:]


def multiply(source: Path, folder: Path, count: int, content: Callable[[bytes, int], bytes] = with_comment) -> str:
    """Each copy of the corpus is a population of its own, and each file has other bytes."""
    with source.open() as file:
        rows = [row for row in csv.DictReader(file) if row["role"] != "live"]
    # Whole people come first, so that a part of a copy has both classes.
    rows.sort(key=lambda row: max(row["subject"], row["subject2"]))
    photos = [(source.parent / row["path"]).read_bytes() for row in rows]
    columns = ["path", "label", "subject", "subject2", "tool", "population", "gender"]
    folder.mkdir()
    with (folder / "manifest.csv").open("w") as file:
        writer = csv.DictWriter(file, columns, extrasaction="ignore")
        writer.writeheader()
        for number in range(count):
            copy, index = divmod(number, len(rows))
            path = f"{copy}/{index}.jpg"
            if index == 0:
                (folder / str(copy)).mkdir()
            (folder / path).write_bytes(content(photos[index], number))
            writer.writerow(rows[index] | {"path": path, "population": f"copy{copy}"})
    return f"manifest={folder / 'manifest.csv'}"


def middle(runs: list[Timed]) -> float:
    return statistics.median(run.seconds for run in runs)


def scale(bench: Bench) -> None:
    bench.run("make_morphs", "size=413,531", out="passports")
    source = bench.folder / "passports/manifest.csv"
    for count in SIZES:
        manifest = multiply(source, bench.folder / "corpus", count)
        if count == SIZES[1]:
            alone, both = (bench.run("handcrafted", manifest, threads=threads).seconds for threads in (1, THREADS))
            print(f"{count:9,} photos: {THREADS} threads are {alone / both:.2f} times as fast as one")
        photos = bench.run("handcrafted", manifest, "--stage", "1")
        rest = bench.run("handcrafted", manifest, cold=False)
        again = middle([bench.run("handcrafted", manifest, cold=False) for _ in range(REPEATS)])
        files = [file.stat().st_size for file in (bench.folder / "cache").iterdir()]
        print(
            f"{count:9,} photos: stage 1 {1000 * photos.seconds / count:.2f} ms a photo, {photos.megabytes:.0f} MB; "
            f"the rest {1000 * rest.seconds / count:.2f} ms, {rest.megabytes:.0f} MB; "
            f"{len(files)} cache files, {sum(files) / 2**20:.0f} MB; again {again:.2f} s",
            flush=True,
        )
        shutil.rmtree(bench.folder / "corpus")

    # Planning reads photos only to hash them, so these hold a number each.
    manifest = multiply(source, bench.folder / "corpus", PLANNED_ROWS, lambda _, number: str(number).encode())
    shutil.rmtree(bench.folder / "cache")
    words = ("plan", "handcrafted", manifest, "--cache", "cache", "--threads", str(THREADS))
    first = bench.call(*words)
    # A shard with next to nothing to do lets the cache know the files.
    bench.run("handcrafted", manifest, "--shard", f"1/{PLANNED_ROWS}")
    for name, planned in (("new", first), ("known", bench.call(*words))):
        print(f"Planning {PLANNED_ROWS:,} {name} files: {planned.seconds:.1f} s, {planned.megabytes:.0f} MB")
