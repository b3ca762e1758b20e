"""Making a morph beside OpenCV from Python, from two files to one, on one thread."""

import csv
import statistics
import time
from pathlib import Path

import cv2
import numpy as np
from harness import Array, Bench, assets, expect, show_ratio
from scipy.spatial import Delaunay

SIDE = 900
EYES = np.array([449.5 - 81 + 396j, 449.5 + 81 + 396j])
RING = np.array([complex(x, y) for x in (-2, SIDE / 2, SIDE + 1) for y in (-2, SIDE / 2, SIDE + 1)])[np.arange(9) != 4]
FACE = np.s_[350:620, 350:550]
GRAPH = """
nodes:
  photos: {type: manifest, fetched: london}
  made:   {type: morph, in: photos, tools: blend, partners: 2}
  morphs: {type: filter, in: made, where: {label: morph}}
  files:  {type: encode_jpeg, in: morphs}
  corpus: {type: write_corpus, in: files}
"""


def as_pairs(points: Array) -> Array:
    return np.column_stack([points.real, points.imag]).astype(np.float32)


def warped(photo: Array, points: Array, shape: Array, triangles: Array) -> Array:
    """Triangle by triangle, as the usual scripts do."""
    frame = np.zeros((SIDE + 8, SIDE + 8, 3), np.uint8)
    for triangle in triangles:
        corners = as_pairs(shape[triangle] + 4 + 4j)
        x, y, width, height = cv2.boundingRect(corners)
        corners -= (x, y)
        matrix = cv2.getAffineTransform(as_pairs(points[triangle]), corners)
        part = cv2.warpAffine(photo, matrix, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        mask = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), corners.round().astype(np.int32), 1)
        cv2.copyTo(part, mask, frame[y : y + height, x : x + width])
    return frame[4:-4, 4:-4]


def blend(sources: list[Path]) -> Array:
    photos, points, shapes = [], [], []
    for source in sources:
        marks = np.loadtxt(source.with_suffix(".tem"), skiprows=1, max_rows=189) @ [1, 1j]
        turn = (EYES[1] - EYES[0]) / (marks[1] - marks[0])
        photos.append(cv2.GaussianBlur(cv2.imread(source), (0, 0), 0.35 * max(abs(turn) ** -2 - 1, 0.01) ** 0.5))
        points.append(np.concatenate([marks, (RING - EYES[0]) / turn + marks[0]]))
        shapes.append(np.concatenate([(marks - marks[0]) * turn + EYES[0], RING]))
    shape = np.mean(shapes, axis=0)
    shape = shape.real.clip(-2, SIDE + 1) + 1j * shape.imag.clip(-2, SIDE + 1)
    triangles = Delaunay(as_pairs(shape)).simplices
    first, second = (warped(photo, own, shape, triangles) for photo, own in zip(photos, points, strict=True))
    return np.asarray(cv2.imencode(".jpg", cv2.addWeighted(first, 0.5, second, 0.5, 0), [1, 92])[1])


def morphs(bench: Bench) -> None:
    cv2.setNumThreads(1)
    whole = bench.run(GRAPH, threads=1)
    with (bench.folder / "out/manifest.csv").open() as file:
        rows = list(csv.DictReader(file))
    folder = assets() / "london/neutral_front"
    start = time.perf_counter()
    files = [blend([folder / f"{row[who]}_03.jpg" for who in ("subject", "subject2")]) for row in rows]
    seconds = time.perf_counter() - start
    show_ratio("A morph of 900 x 900", "OpenCV", 1000 * seconds / len(rows), 1000 * whole.seconds / len(rows), "ms")
    likenesses = [
        cv2.PSNR(cv2.imread(bench.folder / "out" / row["path"])[FACE], cv2.imdecode(theirs, cv2.IMREAD_COLOR)[FACE])
        for row, theirs in zip(rows, files, strict=True)
    ]
    # The two sides pick other triangles where landmarks nearly coincide.
    expect(statistics.median(likenesses) > 38 and min(likenesses) > 28, "the morphs")
