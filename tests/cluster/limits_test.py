"""Memory limits, inputs past the stated limits, and the cache's commands."""

import resource
import struct
import unittest
import zlib

from program import SOURCE, ProgramTest, rows_of

JOB = ("handcrafted", "manifest=corpus/manifest.csv", "eyes=landmarks", "trees=20")
PIXELS = """params: {size: 512}
nodes:
  corpus: {type: manifest, path: corpus/manifest.csv}
  faces: {type: align, in: corpus, detector: landmarks, size: $size, cache: false}
  gray: {type: grayscale, in: faces}
  pixels: {type: intensity, in: gray}
  ranking: {type: mi_rank, in: pixels, count: 2}
"""
HUGE_BANDS = """nodes:
  faces: {type: drawn_faces, people: 50, size: 4096}
  gray: {type: grayscale, in: faces}
  bands: {type: dwt, in: gray, levels: 1}
"""
GRAY = "nodes:\n  corpus: {type: manifest, path: list.csv}\n  gray: {type: grayscale, in: corpus}"
SIDE = 60_000


def two_gigabytes():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def huge_pictures():
    pictures = SOURCE / "tests/reference/pictures"
    png, jpeg, bmp, j2k = (
        bytearray((pictures / name).read_bytes()) for name in ("rgb.png", "grey.jpg", "rgb.bmp", "rgb.j2k")
    )
    struct.pack_into(">II", png, 16, SIDE, SIDE)
    struct.pack_into(">I", png, 29, zlib.crc32(png[12:29]))
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, SIDE, SIDE)
    struct.pack_into("<II", bmp, 18, SIDE, SIDE)
    for place in (8, 24):
        struct.pack_into(">II", j2k, place, SIDE, SIDE)
    return {"a.png": png, "a.jpg": jpeg, "a.bmp": bmp, "a.j2k": j2k}


class Limits(ProgramTest):
    def test_pictures_that_claim_billions_of_pixels(self):
        self.write("g.yaml", GRAY)
        for name, content in huge_pictures().items():
            (self.folder / name).write_bytes(content)
        self.write_table("list.csv", [{"path": name} for name in huge_pictures()])
        self.morphflow("run", "g.yaml", "--out", "out", "--threads", "2", status=1, preexec_fn=two_gigabytes)
        reasons = [row["reason"] for row in self.table("out/failures.csv")]
        self.assertEqual(["past the limit" in reason for reason in reasons], [True] * 4, reasons)

    def test_manifests_past_their_limits(self):
        def refusal():
            return self.morphflow("run", "g.yaml", "--threads", "2", status=2, preexec_fn=two_gigabytes).stderr

        self.write("g.yaml", GRAY)
        self.write("list.csv", "path," + ",".join(map(str, range(1001))) + "\na.jpg")
        self.assertIn("more than 1000 columns", refusal())
        self.write("list.csv", "path\n" + "a.jpg\n" * 5_000_001)
        self.assertIn("limit of 5 million rows", refusal())
        with (self.folder / "list.csv").open("a") as file:
            file.truncate(3 << 30)
        self.assertIn("limit of 1024 MiB", refusal())

    def test_a_fit_says_beforehand_what_it_needs(self):
        self.draw_corpus(60)
        self.write("g.yaml", PIXELS)
        needs = rows_of(self.morphflow("plan", "g.yaml").stdout)[-1]["memory"]
        self.assertRegex(needs, r"^4\d\d MB$")
        self.assertIn(
            f"{needs} are for 'ranking'", self.morphflow("run", "g.yaml", "--memory", "300M", status=2).stderr
        )
        in_a_job = self.environment | {"SLURM_MEM_PER_CPU": "150", "SLURM_CPUS_ON_NODE": "2"}
        self.assertIn("may use 300 MB", self.morphflow("run", "g.yaml", status=2, env=in_a_job).stderr)
        self.assertIn("with its unit", self.morphflow("run", "g.yaml", "--memory", "8", status=2).stderr)
        self.morphflow("run", "g.yaml", "size=64", "--memory", "300M", "--threads", "16", "--out", "out")
        self.assertLess(self.record()["threads"], 4)

    def test_a_run_that_outgrows_its_memory_stops(self):
        self.write("g.yaml", HUGE_BANDS)
        self.assertIn("came to hold", self.morphflow("run", "g.yaml", "--memory", "200M", status=1).stderr)

    def test_the_cache_lists_its_nodes_and_keeps_what_graphs_need(self):
        def entries():
            return {row["node"]: int(row["entries"]) for row in rows_of(self.morphflow("cache", "list").stdout)}

        self.draw_corpus(20)
        self.morphflow("run", *JOB, "--out", "out")
        before = entries()
        self.assertEqual(before["main.hog (hog)"], self.record()["nodes"]["main.hog"]["computed"])
        self.write_table("corpus/half.csv", self.table("corpus/manifest.csv")[::2])
        half = (JOB[0], "manifest=corpus/half.csv", *JOB[2:], "detector=ulbp")
        self.morphflow("run", *half, "--out", "out")
        self.morphflow("cache", "clean", "--keep", *JOB, "detector=hog", "--keep", *half)
        after = entries()
        self.assertNotIn("main.entropy (entropy)", after)
        self.assertLess(after["main.ulbp (ulbp)"], before["main.ulbp (ulbp)"])
        for words in ((*JOB, "detector=hog"), half):
            self.assertIn("everything came from the cache", self.morphflow("run", *words).stderr)
        self.morphflow("cache", "clean", "--keep", JOB[0], "manifest=absent.csv", status=2)
        (self.folder / "corpus/morphs").rename(self.folder / "unmounted")
        self.assertIn("nothing is removed", self.morphflow("cache", "clean", "--keep", *JOB, status=2).stderr)
        self.assertEqual(entries()["main.hog (hog)"], before["main.hog (hog)"])
        self.morphflow("cache", "clean", "--older-than", "0")
        self.assertEqual(entries(), {})


if __name__ == "__main__":
    unittest.main()
