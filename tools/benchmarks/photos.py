"""The nodes that take whole photos beside OpenCV from Python, on photos of four kinds and one thread."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from harness import Array, Bench, assets, expect, show_ratio, time_call

ROUNDS = 3
KINDS = [((413, 531), "jpg"), ((1350, 1800), "jpg"), ((1350, 1800), "png"), ((3000, 4000), "jpg")]
GRAPH = """
params: {manifest: }
nodes:
  corpus: {type: manifest, path: $manifest}
  eyes:   {type: find_eyes, in: corpus, detector: yunet}
  gray:   {type: grayscale, in: corpus}
  blur:   {type: blur, in: corpus, sigma: 1.5}
  resize: {type: resize, in: corpus, scale: 0.5}
  jpeg:   {type: jpeg, in: corpus, quality: 50}
"""
# The two sides' pictures are compared by the spread of a corner.
SINK = """  {0}_traits: {{type: file_traits, in: {0}}}
  {0}_saved:  {{type: export, in: {0}_traits, file: {0}.csv}}
"""
NAMES = {"corpus": "Decoding", "eyes": "YuNet"}
CHANGES: dict[str, Callable[[Array], Array]] = {
    "gray": lambda photo: cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY),
    "blur": lambda photo: cv2.GaussianBlur(photo, (0, 0), 1.5),
    "resize": lambda photo: cv2.resize(photo, halved(photo), interpolation=cv2.INTER_AREA),
    "jpeg": lambda photo: cv2.imdecode(
        cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, 50])[1], cv2.IMREAD_COLOR
    ),
}


def halved(photo: Array) -> tuple[int, int]:
    return round(photo.shape[1] / 2), round(photo.shape[0] / 2)


def same_corner(picture: Array, traits: Path) -> bool:
    side = int(0.08 * min(picture.shape[:2]))
    with traits.open() as file:
        *_, last = csv.DictReader(file)
    ours = sum(float(last[f"backdrop_left_{colour}_spread"]) for colour in "rgb")
    return bool(np.isclose(ours, picture[:side, :side].std(axis=(0, 1)).sum(), rtol=1e-4))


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


def run_peer(paths: list[Path]) -> tuple[dict[str, float], list[Array]]:
    """The seconds of what each node does, and the eyes."""
    detector = cv2.FaceDetectorYN.create(next((assets() / "yunet").glob("*.onnx")), "", (224, 224), 0.7)
    seconds: dict[str, float] = defaultdict(float)
    found = []
    for path in paths:
        taken, photo = time_call(partial(cv2.imread, path))
        seconds["corpus"] += taken
        taken, eyes = time_call(partial(eyes_in, photo, detector))
        seconds["eyes"] += taken
        found.append(eyes)
        for node, change in CHANGES.items():
            seconds[node] += time_call(partial(change, photo))[0]
    return seconds, found


def photos(bench: Bench) -> None:
    cv2.setNumThreads(1)
    for (width, height), suffix in KINDS:
        kind = f"{width} x {height} {suffix}"
        paths = write_photos(bench.folder / kind, (width, height), suffix)
        manifest = f"manifest={kind}/manifest.csv"
        theirs, ours = [], []
        for _ in range(ROUNDS):
            seconds, eyes = run_peer(paths)
            theirs.append(seconds)
            bench.run(GRAPH + "".join(SINK.format(node) for node in CHANGES), manifest, threads=1)
            ours.append({name: node["seconds"] for name, node in bench.nodes().items()})
        for node in seconds:
            peer, own = (1000 * min(run[node] for run in runs) / len(paths) for runs in (theirs, ours))
            show_ratio(f"{NAMES.get(node, node)}, {kind}", "OpenCV", peer, own, "ms")
        for node, change in CHANGES.items():
            expect(same_corner(change(cv2.imread(paths[-1])), bench.folder / f"out/{node}.csv"), f"{node} of {kind}")
        shown = bench.call("show", "graph.yaml", "eyes", manifest, "--rows", "100", "--cache", "cache").output
        found = [row[-4:] for row in csv.reader(io.StringIO(shown))][1:]
        expect(np.abs(np.array(found, float) - eyes).max() < 0.05, f"the eyes in {kind}")
