"""Times morphflow beside its peers, and checks that they agree. It needs fetched sets in $MORPHFLOW_ASSETS."""

import argparse
import os
import tempfile
from pathlib import Path

from authors import authors
from best import detector
from features import features
from gpu import gpu
from harness import Bench, assets
from main_job import main_job
from morphs import morphs
from networks import mtcnn, siamese
from overhead import engine
from photos import photos
from scale import scale
from scores import metrics
from shipped import graphs
from sweep import sweep
from tables import classifiers, reading, selection

BENCHMARKS = {
    "main_job": main_job,
    "detector": detector,
    "photos": photos,
    "morphs": morphs,
    "features": features,
    "selection": selection,
    "classifiers": classifiers,
    "reading": reading,
    "sweep": sweep,
    "mtcnn": mtcnn,
    "siamese": siamese,
    "gpu": gpu,
    "metrics": metrics,
    "engine": engine,
    "graphs": graphs,
    "authors": authors,
    "scale": scale,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench", description=__doc__)
    parser.add_argument("names", nargs="*", choices=BENCHMARKS, help="default: all")
    parser.add_argument(
        "--baseline", type=Path, help="the main job in Python; default: peers/handcrafted.py beside the assets"
    )
    arguments = parser.parse_args()
    if "MORPHFLOW_ASSETS" not in os.environ:
        parser.error("set MORPHFLOW_ASSETS to the folder that `morphflow fetch london canada yunet mtcnn` fills")
    os.environ["MORPHFLOW_ASSETS"] = str(assets().resolve())
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), (arguments.baseline or assets().parent / "peers/handcrafted.py").resolve())
        for name in arguments.names or BENCHMARKS:
            BENCHMARKS[name](bench)


if __name__ == "__main__":
    main()
