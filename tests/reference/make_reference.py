"""Writes the reference values and test pictures beside it, using only other people's implementations.

Run it in the environment of tools/benchmarks/environment.yml.
"""

import json
import subprocess
from pathlib import Path

import numpy as np
import pywt
from PIL import Image
from scipy import interpolate, ndimage, stats
from skimage.feature import local_binary_pattern
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_curve
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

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


def without_ll(image, family):
    ((low, details),) = pywt.swt2(image.astype(float), family, level=1)
    return pywt.iswt2([(0 * low, details)], family)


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
        "without_ll": {name: rounded([without_ll(image, name)[at] for at in places], 3) for name in FAMILIES},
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
        "f_statistics": rounded(stats.f_oneway(table[labels == 0], table[labels == 1]).statistic, 6),
        **dict(zip(["mrmr", "cmim", "jmi"], orders, strict=True)),
    }


def classifiers(random):
    """One bona fide row to three morphs, with features of very different scales. The first 400 rows train."""
    features, labels = make_classification(
        1200, 10, n_informative=5, weights=[0.25], flip_y=0.03, random_state=random.integers(99)
    )
    digits = np.round(features * 8).astype(int) * 10 ** (np.arange(10) % 3)
    scaled = StandardScaler().fit(digits[:400]).transform(digits)
    weights = compute_sample_weight("balanced", labels[:400])
    models = {
        "logistic_regression": LogisticRegression(tol=1e-8),
        "svm_linear": SVC(kernel="linear"),
        "svm_rbf": SVC(),
        "decision_tree": DecisionTreeClassifier(min_samples_leaf=5, random_state=0),
        "random_forest": RandomForestClassifier(300, random_state=0),
        "mlp": MLPClassifier(max_iter=2000, random_state=0),
        "knn": KNeighborsClassifier(15, weights="distance"),
    }
    results = {}
    for name, model in models.items():
        model.fit(scaled[:400], labels[:400], **({} if name == "knn" else {"sample_weight": weights}))
        has_margin = hasattr(model, "decision_function")
        scores = model.decision_function(scaled[400:]) if has_margin else model.predict_proba(scaled[400:])[:, 1]
        false_alarms, hits, _ = roc_curve(labels[400:], scores)
        results[name] = {
            "d_eer": round(100 * np.interp(0, false_alarms + hits - 1, false_alarms), 2),
            "accuracy": round(100 * balanced_accuracy_score(labels[400:], model.predict(scaled[400:])), 2),
            "margins": rounded(scores[:20], 4) if has_margin else [],
        }
    return {"features": digits.tolist(), "labels": labels.tolist(), "results": results}


def patches(random):
    side = 12
    face = ndimage.gaussian_filter(random.normal(128, 90, (24, 36, 3)), (0.7, 0.7, 0.6)).clip(0, 255).astype(np.uint8)
    grey = face @ np.array([0.299, 0.587, 0.114])
    sigmas = [0.55, 0.7, 1.2, 2.0, 3.4]

    def mean(plane):
        return plane.reshape(2, side, 3, side).mean((1, 3)).ravel()

    def bands(plane, sigmas):
        for sigma in sigmas:
            blurred = ndimage.gaussian_filter(plane, sigma, mode="mirror", radius=int(np.ceil(3 * sigma)))
            yield plane - blurred
            plane = blurred

    def strength(band):
        return np.log(mean(np.abs(band)) + 0.01)

    def peakedness(band):
        return np.log(mean(band**2) + 1e-4) / 2 - strength(band)

    def agreement(a, b):
        return mean(a * b) / np.sqrt((mean(a * a) + 1e-4) * (mean(b * b) + 1e-4))

    found = {"across": np.tile([1, 0, 1], 2), "down": np.repeat([0, 1], 3), "brightness": strength(grey)}
    greys = dict(enumerate(bands(grey, sigmas), start=1))
    for level, band in greys.items():
        contrast = ndimage.uniform_filter(np.abs(band), 5 + 4 * level, mode="mirror") + 0.02
        even = band / contrast
        found[f"grey{level}_floor"] = -np.log(mean(1 / contrast))
        found[f"grey{level}_strength"] = strength(band)
        found[f"grey{level}_peakedness"] = peakedness(band)
        found[f"grey{level}_balance"] = mean((100 * band).clip(-1, 1))
        found[f"grey{level}_unevenness"] = mean(even**2)
        found[f"grey{level}_skew"] = mean(even**3)
        if level + 1 in greys:
            found[f"grey{level}_agreement"] = agreement(band, greys[level + 1])
    reds, blues = (bands(face[..., channel] - grey, sigmas[1:]) for channel in (0, 2))
    for level, (red, blue) in enumerate(zip(reds, blues, strict=True), start=2):
        found[f"colour{level}_agreement"] = agreement(red, blue)
        for colour, band in (("red", red), ("blue", blue)):
            found[f"{colour}{level}_strength"] = strength(band)
            found[f"{colour}{level}_peakedness"] = peakedness(band)
            found[f"{colour}{level}_agreement"] = agreement(band, greys[level])
    statistics = {name: values.round(5).tolist() for name, values in found.items()}
    return {"side": side, "face": face.reshape(24, -1).tolist(), "statistics": statistics}


def spline(random):
    grid = np.array([(x, y) for x in range(0, 401, 100) for y in range(0, 301, 100)])
    start = grid + random.uniform(-20, 20, grid.shape).round(1)
    end = 1.5 * start + random.uniform(-8, 8, grid.shape).round(1)
    pixels = np.vstack([random.integers(0, 300, (30, 2)), [(0, 0), (399, 299)]])
    images = interpolate.RBFInterpolator(start, end, kernel="thin_plate_spline")(pixels)
    return {"from": start.tolist(), "to": end.tolist(), "pixels": pixels.tolist(), "images": images.round(4).tolist()}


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
    for make in (wavelets, patterns, selection, classifiers, patches, spline):
        values = make(np.random.default_rng(1))
        (HERE / f"{make.__name__}.json").write_text(json.dumps(values, separators=(",", ":")) + "\n")
    pictures()
