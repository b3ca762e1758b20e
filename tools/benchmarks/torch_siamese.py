"""The wavelet Siamese network in PyTorch: as a lab would write it, and tuned."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import torch
from facenet_pytorch import InceptionResnetV1
from features import packets
from harness import Array

# The document, the live photo, and 1 for an attack.
Pair = tuple[str, str, int]
BATCH = 64
HAS_BFLOAT16 = "avx512_bf16" in Path("/proc/cpuinfo").read_text()


def widened_network(channels: int) -> torch.nn.Module:
    network = InceptionResnetV1()
    network.conv2d_1a.conv = torch.nn.Conv2d(channels, 32, 3, stride=2, bias=False)
    return network


def contrastive_loss(distances: torch.Tensor, pairs: Sequence[Pair]) -> torch.Tensor:
    attack = torch.tensor([pair[2] for pair in pairs]).to(distances.device, non_blocking=True)
    return ((1 - attack) * distances**2 + attack * (1 - distances).clamp(min=0) ** 2).mean()


def batches_of(pairs: Sequence[Pair]) -> Iterator[list[Pair]]:
    """Half of each class, with the pairs of a document together, as morphflow deals them."""
    turns = {pair[0]: random.random() for pair in pairs}
    genuine, attacks = (sorted((p for p in pairs if p[2] == kind), key=lambda p: turns[p[0]]) for kind in (0, 1))
    for first in range(0, len(attacks), BATCH // 2):
        yield [side[i % len(side)] for side in (genuine, attacks) for i in range(first, first + BATCH // 2)]


@dataclass
class Siamese:
    """Tuned means channels last, fused Adam, each photo embedded once, and bfloat16 if the processor has it."""

    faces: dict[str, Array]
    bands: list[int]
    is_tuned: bool
    network: torch.nn.Module = field(init=False)

    def __post_init__(self) -> None:
        self.network = widened_network(len(self.bands))
        if self.is_tuned:
            self.network.to(memory_format=torch.channels_last)

    def embed(self, paths: Sequence[str]) -> torch.Tensor:
        photos = []
        for path in paths:
            face = self.faces[path][:, ::-1] if self.network.training and random.random() < 0.5 else self.faces[path]
            bands = packets(face.astype(np.float32), "haar")
            photos.append(np.stack([bands[band] for band in self.bands]))
        batch = torch.from_numpy(np.stack(photos))
        if self.is_tuned:
            batch = batch.to(torch.bfloat16 if HAS_BFLOAT16 else torch.float32, memory_format=torch.channels_last)
        with torch.autocast("cpu", enabled=self.is_tuned and HAS_BFLOAT16):
            return self.network(batch).float()

    def distances(self, pairs: Sequence[Pair], photos_at_once: int) -> torch.Tensor:
        paths = [pair[0] for pair in pairs] + [pair[1] for pair in pairs]
        wanted = list(dict.fromkeys(paths)) if self.is_tuned else paths
        embeddings = torch.cat(
            [self.embed(wanted[i : i + photos_at_once]) for i in range(0, len(wanted), photos_at_once)]
        )
        if self.is_tuned:
            places = {path: i for i, path in enumerate(wanted)}
            embeddings = embeddings[[places[path] for path in paths]]
        return (embeddings[: len(pairs)] - embeddings[len(pairs) :]).norm(dim=1)

    def score(self, pairs: Sequence[Pair]) -> torch.Tensor:
        self.network.eval()
        with torch.inference_mode():
            return self.distances(pairs, 16)

    def train(self, training: Sequence[Pair], validation: Sequence[Pair], epochs: int, checkpoint: Path) -> None:
        adam = torch.optim.Adam(self.network.parameters(), 1e-4, fused=self.is_tuned)
        for _ in range(epochs):
            self.network.train()
            for batch in batches_of(training):
                adam.zero_grad()
                contrastive_loss(self.distances(batch, 2 * BATCH if self.is_tuned else BATCH), batch).backward()
                adam.step()
            loss = contrastive_loss(self.score(validation), validation).item()
            torch.save((self.network.state_dict(), adam.state_dict(), loss), checkpoint)
