"""MTCNN and Inception-ResNet-v1 beside facenet-pytorch."""

import csv
from functools import partial
from itertools import product

import cv2
import h5py
import numpy as np
import torch
from facenet_pytorch import MTCNN, InceptionResnetV1
from harness import THREADS, Array, Bench, assets, expect, show_ratio, time_call
from safetensors.torch import save_file
from torch_siamese import Pair, Siamese

SMALLEST_FACE = 200
EPOCHS = 2
EYES = f"""
nodes:
  corpus: {{type: manifest, fetched: london}}
  photos: {{type: filter, in: corpus, where: {{role: document}}}}
  eyes:   {{type: find_eyes, in: photos, detector: mtcnn, smallest_face: {SMALLEST_FACE}}}
  save:   {{type: export, in: eyes, file: eyes.h5}}
"""
LOADED = """
nodes:
  corpus:  {type: manifest, fetched: canada}
  faces:   {type: align, in: corpus, detector: landmarks}
  planes:  {type: planes, in: faces}
  network: {type: facenet, weights: random.safetensors}
  vectors: {type: embed, in: planes, network: network, precision: float32}
  save_planes:  {type: export, in: planes, file: planes.h5}
  save_vectors: {type: export, in: vectors, file: vectors.h5}
"""
FACES = """
params: {manifest: , epochs: }
nodes:
  corpus:     {type: manifest, path: $manifest}
  photos:     {type: filter, in: corpus, unless: {tool: retouched, fold: 5}}
  pairs:      {type: pair, in: photos}
  train:      {type: filter, in: pairs, where: {fold: 1}}
  validation: {type: filter, in: pairs, where: {fold: 2, tool: blend}}
  test:       {type: filter, in: pairs, where: {fold: [3, 4]}}
  gray:       {type: grayscale, in: photos}
  faces:      {type: align, in: gray, detector: mtcnn}
  save:       {type: export, in: faces, file: faces.h5}
"""
TRAINING = """
  flipped: {type: random_flip, in: faces}
  bands:   {type: dwt, in: flipped}
  some:    {type: take, in: bands, count: 22}
  start:   {type: facenet, weights: none}
  network: {type: siamese, in: some, start: start, rows: train, validation: validation, epochs: $epochs}
"""
SCORING = """
  vectors: {type: embed, in: some, network: network}
  scores:  {type: distance, in: vectors, rows: test}
  results: {type: metrics, in: scores}
"""


def mtcnn(bench: Bench) -> None:
    torch.set_num_threads(THREADS)
    bench.run(EYES)
    node = bench.nodes()["eyes"]
    with h5py.File(bench.folder / "out/eyes.h5") as file:
        ours, paths = file["data"][:], file["path"].asstr()[:]
    photos = [cv2.imread(assets() / "london" / path, cv2.IMREAD_COLOR_RGB) for path in paths]
    peer = MTCNN(min_face_size=SMALLEST_FACE)
    seconds, theirs = time_call(lambda: np.array([peer.detect(photo, landmarks=True)[2][0, :2] for photo in photos]))
    each = 1000 * node["seconds"] / node["computed"] / THREADS
    show_ratio("MTCNN, 1350 x 1350", "facenet-pytorch", 1000 * seconds / len(photos), each, "ms")
    apart = np.linalg.norm(ours - theirs.astype(float), axis=2).mean(axis=1)
    expect((apart / np.linalg.norm(ours[:, 0] - ours[:, 1], axis=1)).mean() < 0.05, "the eyes")


def check_loader(bench: Bench) -> None:
    network = InceptionResnetV1(classify=True, num_classes=10)
    network.classify = False
    # Some steps give the normalisations statistics that fit the random weights.
    with torch.no_grad():
        for _ in range(40):
            network(torch.rand(4, 3, 1, 1) * torch.randn(4, 3, 80, 80))
    save_file(network.state_dict(), bench.folder / "random.safetensors")
    bench.run(LOADED)
    planes, ours = (h5py.File(bench.folder / f"out/{name}.h5")["data"][:] for name in ("planes", "vectors"))
    with torch.no_grad():
        theirs = network.eval()((torch.from_numpy(planes) - 127.5) / 128).numpy()
    print(f"  With facenet-pytorch's weights, embeddings differ by at most {np.abs(ours - theirs).max():.0e}")
    expect(np.abs(ours - theirs).max() < 1e-4 < theirs.std(axis=0).mean(), "embeddings")


def pairs_in(bench: Bench, folds: str, tools: list[str]) -> list[Pair]:
    with bench.london.open() as file:
        rows = [row for row in csv.DictReader(file) if row["fold"] in folds and row["tool"] in ["", *tools]]
    live = {row["subject"]: row["path"] for row in rows if row["role"] == "live"}
    return [
        (row["path"], live[row[column]], int(row["label"] == "morph"))
        for row, column in product(rows, ("subject", "subject2"))
        if row["role"] == "document" and row[column]
    ]


def aligned_faces(bench: Bench, graph: str, *words: str, threads: int = THREADS) -> dict[str, Array]:
    bench.run(graph, f"manifest={bench.london}", *words, threads=threads)
    with h5py.File(bench.folder / "out/faces.h5") as file:
        return dict(zip(file["path"].asstr()[:], file["data"][:].squeeze(), strict=True))


def siamese(bench: Bench) -> None:
    torch.set_num_threads(THREADS)
    check_loader(bench)
    faces = aligned_faces(bench, FACES, "epochs=1")
    words = f"manifest={bench.london}", f"epochs={EPOCHS}"
    training = bench.run(FACES + TRAINING, *words, cold=False)
    scoring = bench.run(FACES + TRAINING + SCORING, *words, cold=False)
    tools = ["blend", "splice"]
    train, validation, test = pairs_in(bench, "1", tools), pairs_in(bench, "2", tools[:1]), pairs_in(bench, "34", tools)
    expect(len(test) == bench.nodes()["scores"]["computed"], "the pairs")
    for name, is_tuned in (("PyTorch, plain", False), ("PyTorch, tuned", True)):
        peer = Siamese(faces, list(range(22)), is_tuned)
        seconds, _ = time_call(partial(peer.train, train, validation, EPOCHS, bench.folder / "checkpoint"))
        show_ratio(f"An epoch of {len(train)} pairs", name, seconds / EPOCHS, training.seconds / EPOCHS)
        show_ratio(f"Scoring {len(test)} pairs", name, time_call(partial(peer.score, test))[0], scoring.seconds)
    print(f"  morphflow trains in {training.megabytes:.0f} MB, and scores in {scoring.megabytes:.0f} MB")
