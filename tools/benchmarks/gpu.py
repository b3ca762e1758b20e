"""An epoch of the wavelet Siamese network on a GPU, beside PyTorch there. Both may use every core."""

import os
import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch
from features import packets
from harness import Array, Bench, expect, show_ratio, time_call
from networks import TRAINING, aligned_faces, pairs_in
from torch_siamese import Pair, Siamese, batches_of, contrastive_loss, widened_network

BANDS = 22
# The first epochs choose kernels, on both sides, and are timed apart.
FIRST_EPOCHS = 5
LATER_EPOCHS = 30
GRAPH = """
params: {manifest: , epochs: }
nodes:
  corpus:     {type: manifest, path: $manifest}
  pairs:      {type: pair, in: corpus}
  train:      {type: filter, in: pairs, where: {fold: [1, 2, 3]}}
  validation: {type: filter, in: pairs, where: {fold: 4}}
  gray:       {type: grayscale, in: corpus}
  faces:      {type: align, in: gray, detector: mtcnn}
  save:       {type: export, in: faces, file: faces.h5}
"""


class Resident(Siamese):
    """Tuned further: the faces stay on the GPU, where one convolution gives their bands."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.network.cuda()
        self.places = {path: i for i, path in enumerate(self.faces)}
        self.pixels = torch.from_numpy(np.stack(list(self.faces.values()))).cuda()
        impulse = np.zeros((8, 8), np.float32)
        impulse[7, 7] = 1
        filters = np.stack(packets(impulse, "haar"))[self.bands, None, ::-1, ::-1]
        self.filters = torch.from_numpy(filters.copy()).cuda()
        theirs = np.stack(packets(self.pixels[0].float().cpu().numpy(), "haar"))[self.bands]
        expect(np.abs(self.bands_of(self.pixels[:1])[0].cpu().numpy() - theirs).max() < 0.5, "the bands")

    def bands_of(self, faces: torch.Tensor) -> torch.Tensor:
        wrapped = torch.nn.functional.pad(faces[:, None].float(), (0, 7, 0, 7), mode="circular")
        return torch.nn.functional.conv2d(wrapped, self.filters)

    def embed(self, paths: Sequence[str]) -> torch.Tensor:
        faces = self.pixels[torch.tensor([self.places[path] for path in paths]).cuda(non_blocking=True)]
        if self.network.training:
            faces = torch.where(torch.rand(len(paths), 1, 1, device="cuda") < 0.5, faces.flip(2), faces)
        with torch.autocast("cuda", torch.bfloat16):
            return self.network(self.bands_of(faces).contiguous(memory_format=torch.channels_last)).float()

    def score(self, pairs: Sequence[Pair]) -> torch.Tensor:
        self.network.eval()
        with torch.inference_mode():
            return self.distances(pairs, 64)


@dataclass
class Plain:
    """In float32, with PyWavelets in a loader that has a worker on every core."""

    faces: dict[str, Array]

    def load(self, pair: Pair) -> tuple[Array, Array]:
        document, live = (self.faces[path][:, :: random.choice((1, -1))].astype(np.float32) for path in pair[:2])
        return np.stack(packets(document, "haar")[:BANDS]), np.stack(packets(live, "haar")[:BANDS])

    def collate(self, pairs: list[Pair]) -> tuple[torch.Tensor, torch.Tensor, list[Pair]]:
        documents, live = torch.utils.data.default_collate([self.load(pair) for pair in pairs])
        return documents, live, pairs

    def train(self, training: Sequence[Pair], validation: Sequence[Pair], epochs: int, checkpoint: Path) -> None:
        network = widened_network(BANDS).cuda()
        adam = torch.optim.Adam(network.parameters(), 1e-4)
        checks = [list(validation[i : i + 64]) for i in range(0, len(validation), 64)]
        # One loader serves all the epochs, so that its workers never wait.
        work = [
            (learns, batch)
            for _ in range(epochs)
            for learns in (True, False)
            for batch in (batches_of(training) if learns else checks)
        ]
        loader = torch.utils.data.DataLoader(
            [batch for _, batch in work],
            None,
            num_workers=len(os.sched_getaffinity(0)),
            collate_fn=self.collate,
            pin_memory=True,
            prefetch_factor=1,
        )
        for (learns, batch), (documents, live, _) in zip(work, loader, strict=True):
            with torch.set_grad_enabled(learns):
                first, second = (network.train(learns)(photos.cuda(non_blocking=True)) for photos in (documents, live))
                loss = contrastive_loss((first - second).norm(dim=1), batch)
            if learns:
                adam.zero_grad()
                loss.backward()
                adam.step()
            elif batch is checks[-1]:
                torch.save((network.state_dict(), adam.state_dict(), loss.item()), checkpoint)


def gpu(bench: Bench) -> None:
    if not torch.cuda.is_available():
        print("No GPU; on a machine that has one, run `MORPHFLOW_CUDA=1 tools/bench gpu`")
        return
    threads = len(os.sched_getaffinity(0))
    print(f"{torch.cuda.get_device_name()}, {threads} cores, PyTorch {torch.__version__}")
    faces = aligned_faces(bench, GRAPH, "epochs=1", threads=threads)
    first, longer = (
        bench.run(GRAPH + TRAINING, f"manifest={bench.london}", f"epochs={epochs}", cold=False, threads=threads)
        for epochs in (FIRST_EPOCHS, FIRST_EPOCHS + LATER_EPOCHS)
    )
    epoch = (longer.seconds - first.seconds) / LATER_EPOCHS
    tools = ["blend", "splice", "retouched"]
    train, validation = pairs_in(bench, "123", tools), pairs_in(bench, "4", tools)
    work = f"An epoch of {len(train)} pairs"

    def seconds_for(peer: Resident | Plain, epochs: int) -> float:
        return time_call(partial(peer.train, train, validation, epochs, bench.folder / "checkpoint"))[0]

    tuned = Resident(faces, list(range(BANDS)), is_tuned=True)
    show_ratio(f"The first {FIRST_EPOCHS} epochs", "PyTorch, tuned", seconds_for(tuned, FIRST_EPOCHS), first.seconds)
    show_ratio(work, "PyTorch, tuned", seconds_for(tuned, 5) / 5, epoch)
    show_ratio(work, "PyTorch, plain", seconds_for(Plain(faces), 2) / 2, epoch)
