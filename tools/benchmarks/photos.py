"""Decoding and finding the eyes beside OpenCV from Python, on photos of four kinds and one thread."""

import csv
import io
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from harness import Array, Bench, assets, expect, show_ratio, time_call

KINDS = [((413, 531), "jpg"), ((1350, 1800), "jpg"), ((1350, 1800), "png"), ((3000, 4000), "jpg")]
GRAPH = """
params: {manifest: }
nodes:
  corpus: {type: manifest, path: $manifest}
  eyes:   {type: find_eyes, in: corpus, detector: yunet}
"""


def write_photos(folder: Path, size: tuple[int, int], suffix: str) -> list[Path]:
    folder.mkdir()
    paths = []
    for source in sorted((assets() / "canada").glob("*.jpg")):
        paths.append(folder / f"{source.stem}.{suffix}")
        cv2.imwrite(paths[-1], cv2.resize(cv2.imread(source), size, interpolation=cv2.INTER_AREA))
    (folder / "manifest.csv").write_text("path\n" + "".join(f"{path.name}\n" for path in paths))
    return paths


def eyes_in(photo: Array, detector: cv2.FaceDetectorYN) -> Array:
    zoom = 224 / max(photo.shape)
    small = cv2.resize(photo, None, fx=zoom, fy=zoom)
    detector.setInputSize(small.shape[1::-1])
    faces = detector.detect(small)[1]
    return np.asarray((faces[np.argmax(faces[:, 2] * faces[:, 3]), 4:8] + 0.5) / zoom - 0.5)


def photos(bench: Bench) -> None:
    cv2.setNumThreads(1)
    detector = cv2.FaceDetectorYN.create(next((assets() / "yunet").glob("*.onnx")), "", (224, 224), 0.7)
    for (width, height), suffix in KINDS:
        kind = f"{width} x {height} {suffix}"
        paths = write_photos(bench.folder / kind, (width, height), suffix)
        decoding, finding, theirs = 0.0, 0.0, []
        for path in paths:
            seconds, photo = time_call(partial(cv2.imread, path))
            decoding += seconds
            seconds, eyes = time_call(partial(eyes_in, photo, detector))
            finding += seconds
            theirs.append(eyes)
        manifest = f"manifest={kind}/manifest.csv"
        bench.run(GRAPH, manifest, threads=1)
        for work, node, seconds in (("Decoding", "corpus", decoding), ("YuNet on", "eyes", finding)):
            ours = bench.nodes()[node]["seconds"]
            show_ratio(f"{work} {kind}", "OpenCV", 1000 * seconds / len(paths), 1000 * ours / len(paths), "ms")
        shown = bench.call("show", "graph.yaml", "eyes", manifest, "--rows", "100", "--cache", "cache").output
        found = [row[-4:] for row in csv.reader(io.StringIO(shown))][1:]
        expect(np.abs(np.array(found, float) - theirs).max() < 0.05, f"the eyes in {kind}")
