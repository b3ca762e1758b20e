"""The feature kernels beside the libraries that Python users call, on the same faces and one thread."""

import ctypes
import shutil
from collections.abc import Callable

import cv2
import h5py
import numpy as np
import pywt
from harness import Array, Bench, expect, show_ratio, time_call
from skimage.feature import local_binary_pattern

FACES_FOR_PEERS = 100
ROUNDS = 3
# From malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3
GRAPH = """
params: {manifest: }
nodes:
  corpus:  {type: manifest, path: $manifest}
  made:    {type: filter, in: corpus, where: {role: document}}
  gray:    {type: grayscale, in: made}
  square:  {type: align, in: gray, detector: landmarks, size: [160, 160], cache: true}
  tall:    {type: align, in: gray, detector: landmarks, size: [180, 240], cache: true}
  haar:    {type: dwt, in: square, wavelet: haar}
  db4:     {type: dwt, in: square, wavelet: db4}
  entropy: {type: entropy, in: haar}
  other:   {type: entropy, in: db4}
  ulbp:    {type: ulbp, in: tall}
  hog:     {type: hog, in: tall}
"""
# Bands that nothing reads would be written to the cache.
READERS = {"haar": "entropy", "db4": "other"}
EXPORTED = ("square", "tall", "entropy", "other", "ulbp", "hog")


def packets(plane: Array, family: str, level: int = 0) -> list[Array]:
    if level == 3:
        return [plane]
    ((low, details),) = pywt.swt2(plane, family, level=1, start_level=level)
    return [band for part in ([low] if level else []) + list(details) for band in packets(part, family, level + 1)]


def entropies(bands: list[Array]) -> Array:
    counts = [cv2.calcHist([band], [0], None, [256], [-128.53, 127.47]).ravel() for band in bands]
    shares = np.array(counts) / np.sum(counts, axis=1, keepdims=True)
    return np.asarray(-np.sum(shares * np.log2(shares, where=shares > 0, out=np.zeros_like(shares)), axis=1))


def patterns(face: Array) -> Array:
    codes = [local_binary_pattern(face, 8, radius, "nri_uniform") for radius in range(1, 9)]
    return np.concatenate([np.bincount(code.astype(int).ravel(), minlength=59) for code in codes]) / face.size


def features(bench: Bench) -> None:
    cv2.setNumThreads(1)
    # Otherwise the peers' arrays go back to the system after each face, which doubles their time.
    for threshold in (M_TRIM_THRESHOLD, M_MMAP_THRESHOLD):
        ctypes.CDLL(None).mallopt(threshold, 32 << 20)
    exports = "".join(f"  save_{name}: {{type: export, in: {name}, file: {name}.h5}}\n" for name in EXPORTED)
    bench.run(GRAPH + exports, f"manifest={bench.london}")
    ours = {name: h5py.File(bench.folder / f"out/{name}.h5")["data"][:FACES_FOR_PEERS].squeeze() for name in EXPORTED}
    bench.run(GRAPH, f"manifest={bench.london}", "--until", "square")
    bench.run(GRAPH, f"manifest={bench.london}", "--until", "tall", cold=False)
    faces_only = (bench.folder / "cache").rename(bench.folder / "faces_only")

    def milliseconds(nodes: tuple[str, ...], last: str) -> float:
        """From cached faces, in a run of their own, as each peer has a loop of its own."""
        shutil.rmtree(bench.folder / "cache", ignore_errors=True)
        shutil.copytree(faces_only, bench.folder / "cache")
        bench.run(GRAPH, f"manifest={bench.london}", "--until", last, cold=False, threads=1)
        tallies = bench.nodes()
        return float(sum(1000 * tallies[node]["seconds"] / tallies[node]["computed"] for node in nodes))

    def compare(work: str, peer: str, faces: Array, compute: Callable[[Array], object], *nodes: str) -> Array:
        theirs, own = [], []
        for _ in range(ROUNDS):
            seconds, results = time_call(lambda: [compute(face) for face in faces])
            theirs.append(1000 * seconds / len(faces))
            own.append(milliseconds(nodes, READERS.get(nodes[-1], nodes[-1])))
        show_ratio(work, peer, min(theirs), min(own), "ms")
        return np.array(results)

    square = ours["square"].astype(np.float32)
    compare("48 bands, haar", "PyWavelets", square, lambda face: len(packets(face, "haar")), "haar")
    compare("48 bands, db4", "PyWavelets", square, lambda face: len(packets(face, "db4")), "db4")
    theirs = compare(
        "48 bands and their entropies",
        "PyWavelets, calcHist",
        square,
        lambda face: entropies(packets(face, "haar")),
        "haar",
        "entropy",
    )
    # calcHist drops what lies beyond its bins, and morphflow counts it in the outermost.
    expect(np.median(np.abs(theirs - ours["entropy"])) < 1e-5, "entropies")
    theirs = compare("uLBP, 8 radii", "scikit-image", ours["tall"], patterns, "ulbp")
    # scikit-image pads with zeros, and morphflow reflects.
    expect(np.abs(theirs - ours["ulbp"]).mean() < 0.005, "uLBP")
    hog = cv2.HOGDescriptor((180, 240), (18, 20), (18, 20), (18, 20), 9)
    expect(np.allclose(compare("HOG", "OpenCV", ours["tall"], hog.compute, "hog"), ours["hog"]), "HOG")
