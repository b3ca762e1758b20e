"""Runs meet faults at seeded moments, and must come to the scores of an undisturbed run.

MORPHFLOW_TEST_FAULTS sets the number of kills. Each other fault comes a fortieth as often, and at least once.
"""

import os
import random
import resource
import shutil
import signal
import time
import unittest

from program import ProgramTest, rows_of

KILLS = int(os.environ.get("MORPHFLOW_TEST_FAULTS", "6"))
OTHERS = range(max(KILLS // 40, 1))
JOB = ("handcrafted", "manifest=corpus/manifest.csv", "eyes=landmarks", "trees=100")
ENDLESS = """nodes:
  corpus: {type: drawn_faces, people: 20000, size: [200, 250]}
  faces: {type: align, in: corpus, detector: landmarks, size: 32}
"""


class Faults(ProgramTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(self.id())
        self.cache = self.folder / "cache"
        self.draw_corpus(60)
        self.forget()
        start = time.monotonic()
        self.morphflow("run", *JOB, "--out", "expected")
        self.seconds = time.monotonic() - start

    def forget(self):
        shutil.rmtree(self.cache, ignore_errors=True)

    def packs(self):
        return sorted(self.cache.glob("*.pack.h5"))

    def expect_scores(self, out="out"):
        for name in ("scores.csv", "metrics.csv"):
            self.assertTrue(self.read(f"{out}/{name}") == self.read(f"expected/{name}"), name)

    def resume(self, *words):
        ended = self.morphflow("run", *JOB, "--out", "out", *words)
        self.expect_scores()
        self.assertEqual(*({path.name for path in (self.folder / out).iterdir()} for out in ("out", "expected")))
        return ended

    def fill_in_stages(self):
        """Leaves a few packs, with the work of the first stages."""
        self.forget()
        for stage in range(1, self.random.randint(2, 4)):
            self.morphflow("run", *JOB, "--stage", str(stage))

    def test_kills(self):
        self.morphflow("run", *JOB, "seed=2", "--out", "earlier")
        kills = 0
        while kills < KILLS:
            self.forget()
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            shutil.copytree(self.folder / "earlier", self.folder / "out")
            if self.random.random() < 0.5:
                self.morphflow("run", *JOB, "--shard", f"1/{self.random.randint(1, 3)}")
            with self.start("morphflow", "run", *JOB, "--out", "out") as process:
                time.sleep(self.random.uniform(0, self.seconds))
                process.kill()
            kills += process.returncode == -signal.SIGKILL
            self.expect_one_run_in(self.folder / "out")
            self.morphflow("cache", "verify")
            self.resume()

    def expect_one_run_in(self, out):
        tables = [name for name in ("scores.csv", "metrics.csv", "comparisons.csv") if (out / name).exists()]
        self.assertIn(
            sum(self.read(f"out/{name}") == self.read(f"earlier/{name}") for name in tables), (0, len(tables))
        )
        if (out / "run.json").exists():
            self.assertTrue(all((out / name).exists() for name in self.record()["files"]["results"]))

    def test_a_kill_keeps_the_packs_that_were_closed(self):
        self.write("endless.yaml", ENDLESS)
        self.forget()
        kept = 0
        for _ in OTHERS:
            with self.start("morphflow", "run", "endless.yaml", "--threads", "1") as process:
                known = len(self.packs())
                self.wait_until(lambda known=known: len(self.packs()) > known)
                time.sleep(self.random.uniform(0, 4))
                process.kill()
            before, kept = kept, int(rows_of(self.morphflow("plan", "endless.yaml").stdout)[-1]["cached"])
            self.assertGreater(kept, before)
            if kept > 20000:
                self.forget()
                kept = 0

    def test_a_disk_that_is_full(self):
        """No file may grow past a size, which fails a write as a full disk does."""
        for size in [2000, 20_000] + [self.random.randint(20_000, 4_000_000) for _ in OTHERS]:
            self.forget()
            self.resume()
            if size > 2000:
                self.forget()
            ended = self.morphflow(
                "run",
                *JOB,
                "--out",
                "out",
                status=1,
                preexec_fn=lambda size=size: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
            )
            self.assertRegex(ended.stderr, "cannot write .*: File too large")
            self.expect_scores()
            self.morphflow("cache", "verify")
            self.resume()

    def test_a_pack_that_is_cut_short_or_has_a_byte_flipped(self):
        for is_cut in [True, False] * len(OTHERS):
            self.fill_in_stages()
            pack = self.random.choice(self.packs())
            content = bytearray(pack.read_bytes())
            place = self.random.randrange(len(content) // 2, len(content))
            content[place] ^= 0x10
            pack.write_bytes(content[:place] if is_cut else content)
            self.assertIn(pack.name, self.morphflow("cache", "verify", status=1).stderr)
            self.resume()
            self.morphflow("cache", "clean", "--damaged")
            self.morphflow("cache", "verify")

    def test_packs_that_are_deleted_during_a_run(self):
        for _ in range(2 * len(OTHERS)):
            self.fill_in_stages()
            with self.start("morphflow", "run", *JOB, "--out", "out") as process:
                time.sleep(self.random.uniform(0, self.seconds / 4))
                while process.poll() is None:
                    for pack in self.packs():
                        pack.unlink()
                self.assertEqual(process.returncode, 0, process.stderr.read())
            self.expect_scores()

    def test_eight_processes_on_one_cache_that_is_being_cleaned(self):
        cleanings = [[], ["--damaged"], ["--max-size", "3M"], ["--older-than", "1s"], ["--keep", *JOB, "detector=hog"]]
        for _ in OTHERS:
            self.fill_in_stages()
            runs = [self.start("morphflow", "run", *JOB, "--threads", "2", "--out", f"out{i}") for i in range(8)]
            while any(run.poll() is None for run in runs):
                cleaners = [
                    self.start("morphflow", "cache", "clean", *words) for words in self.random.sample(cleanings, 2)
                ]
                self.expect_success(cleaners)
            self.expect_success(runs)
            for i in range(8):
                self.expect_scores(f"out{i}")
            self.morphflow("cache", "verify")

    def expect_success(self, processes):
        for process in processes:
            _, said = process.communicate()
            self.assertEqual(process.returncode, 0, said)

    def test_shards_may_change_their_number_between_tries(self):
        self.forget()
        for stage in "1234":
            for shard in ("2/5", "1/3", "3/3", "2/3"):
                self.morphflow("run", *JOB, "--stage", stage, "--shard", shard)
        self.assertIn("everything came from the cache", self.resume().stderr)


if __name__ == "__main__":
    unittest.main()
