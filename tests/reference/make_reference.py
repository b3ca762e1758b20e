"""Writes the reference values and test pictures beside it, using only other people's implementations.

Run it in the environment of tools/benchmarks/environment.yml.
"""

import json
import subprocess
from pathlib import Path

import numpy as np
import pywt
from PIL import Image
from scipy import stats
from skimage.feature import local_binary_pattern

HERE = Path(__file__).parent
FAMILIES = ["haar", *(f"db{order}" for order in range(2, 9)), "sym4", "coif1", "bior2.2"]
PRAZNIK = """
table <- read.csv(file("stdin"), header = FALSE, colClasses = "factor")
for (method in list(praznik::MRMR, praznik::CMIM, praznik::JMI))
  cat(method(table[-1], table[[1]], 12, threads = 1)$selection - 1, "\\n")
"""


def rounded(values, decimals):
    return np.round(np.asarray(values, float), decimals).tolist()


def packets(image, family):
    def split(band, level):
        ((low, details),) = pywt.swt2(band, family, level=1, start_level=level)
        return [low, *details]

    bands = split(image.astype(float), 0)[1:]
    for level in (1, 2):
        bands = [child for band in bands for child in split(band, level)]
    return np.array(bands)


def wavelets(random):
    image = random.integers(0, 256, (24, 40))
    places = [(0, 0), (23, 39), (11, 17)]
    haar = packets(image, "haar")
    edges = np.arange(257) - 128.53
    return {
        "image": image.tolist(),
        "places": places,
        "values": {
            name: rounded([[band[at] for at in places] for band in packets(image, name)], 3) for name in FAMILIES
        },
        "haar_entropies": rounded(
            [stats.entropy(np.histogram(band.clip(-128, 127), edges)[0], base=2) for band in haar], 7
        ),
    }


def patterns(random):
    image = random.integers(0, 256, (30, 37), np.uint8)
    codes = [local_binary_pattern(image, 8, radius, "nri_uniform")[8:-8, 8:-8] for radius in range(1, 9)]
    return {"image": image.tolist(), "interior_bins": np.array(codes, int).reshape(8, -1).tolist()}


def selection(random):
    labels = (random.random(240) < 0.35).astype(int)
    causes = random.normal(size=(240, 6)) + labels[:, None] * random.random(6)
    noisy = causes @ random.normal(size=(6, 40)) + random.normal(size=(240, 40))
    levels = random.integers(2, 7, 40)
    table = (stats.rankdata(noisy, axis=0) - 1).astype(int) * levels // 240
    text = "\n".join(",".join(map(str, row)) for row in np.column_stack([labels, table]))
    picks = subprocess.run(["Rscript", "-e", PRAZNIK], input=text, text=True, capture_output=True, check=True).stdout
    orders = [[int(word) for word in line.split()] for line in picks.splitlines()]
    return {
        "labels": "".join(map(str, labels)),
        "columns": ["".join(map(str, column)) for column in table.T],
        **dict(zip(["mrmr", "cmim", "jmi"], orders, strict=True)),
    }


def pictures():
    """One test card, 48 x 32, in every form that photos come in."""
    folder = HERE / "pictures"
    folder.mkdir(exist_ok=True)
    quarters = np.array([[[200, 40, 40], [40, 200, 40]], [[40, 40, 200], [220, 220, 220]]], np.uint8)
    card = Image.fromarray(quarters.repeat(16, 0).repeat(24, 1))
    exact = {"quality": 98, "subsampling": 0}
    for name in ("rgb.png", "rgb.bmp", "rgb.jp2", "rgb.j2k"):
        card.save(folder / name)
    card.save(folder / "rgb.tiff", compression="tiff_lzw")
    card.save(folder / "rgb.webp", lossless=True)
    card.save(folder / "progressive.jpg", progressive=True, **exact)
    card.convert("YCbCr").save(folder / "ycc.jp2")
    card.convert("RGBA").save(folder / "rgba.png")
    card.quantize(4).save(folder / "palette.png")
    card.convert("CMYK").save(folder / "cmyk.jpg", **exact)
    for name in ("grey.png", "grey.jpg", "grey.jp2"):
        card.convert("L").save(folder / name, **exact)
    for name in ("grey16.png", "grey16.jp2"):
        Image.fromarray(np.array(card.convert("L"), np.uint16) * 257).save(folder / name)
    turn = Image.Transpose
    undoing = [turn.FLIP_LEFT_RIGHT, turn.ROTATE_180, turn.FLIP_TOP_BOTTOM, turn.TRANSPOSE]
    undoing += [turn.ROTATE_90, turn.TRANSVERSE, turn.ROTATE_270]
    for orientation, stored in enumerate(undoing, start=2):
        exif = Image.Exif()
        exif[0x0112] = orientation
        for suffix in ("jpg", "png") if orientation == 6 else ("jpg",):
            card.transpose(stored).save(folder / f"exif{orientation}.{suffix}", exif=exif, **exact)


if __name__ == "__main__":
    for make in (wavelets, patterns, selection):
        values = make(np.random.default_rng(1))
        (HERE / f"{make.__name__}.json").write_text(json.dumps(values, separators=(",", ":")) + "\n")
    pictures()
