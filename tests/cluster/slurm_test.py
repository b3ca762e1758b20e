"""`submit` and `status` with a real Slurm, which tools/slurm starts on this host."""

import os
import shutil
import sys
import unittest

from program import PROGRAM, SOURCE, ProgramTest, rows_of

SKIPPED = 77
AWKWARD = """it's a "folder" 100%j $HOME `x`"""
# Each task waits at the gate, a command, until the test opens it.
GRAPH = """params: {manifest: }
nodes:
  corpus: {type: manifest, path: $manifest}
  split: {type: subject_split, in: corpus}
  eyes: {type: find_eyes, in: corpus, detector: landmarks}
  gate: {type: command, in: eyes, run: [sh, gate.sh], depends: gate.sh, gives: features, shape: 1, parallel: 2}
  main: {type: subgraph, file: parts/handcrafted_detectors.yaml, photos: corpus, eyes: eyes,
         train: split.train, trees: 20, seed: 1}
  results: {type: metrics, in: main, rows: split.test}
"""
GATE = """touch "waits-$SLURM_ARRAY_TASK_ID"
until [ -e open ]; do sleep 0.1; done
exec python -c 'import sys, h5py
with h5py.File(sys.argv[1]) as given, h5py.File(sys.argv[2], "w") as answer:
    answer["data"] = given["data"][:, 0, 0]' "$@"
"""
TRAINING = (
    "wavelet_siamese",
    "manifest=corpus/manifest.csv",
    "eyes=landmarks",
    "detector=bw22",
    "weights=none",
    "breadth=0.05",
)


class Slurm(ProgramTest):
    def setUp(self):
        super().setUp()
        self.folder /= AWKWARD
        self.folder.mkdir()
        self.environment |= {"MORPHFLOW_CACHE": "the cache's", "XDG_CONFIG_HOME": str(self.folder)}
        self.draw_corpus(20)

    def tearDown(self):
        self.call("scancel", "--me")
        self.wait_until(lambda: not self.queue())

    def queue(self):
        return self.call("squeue", "--noheader", "--format=%i").stdout.split()

    def submit(self, *words):
        return {row["job"]: row for row in rows_of(self.morphflow("submit", *words).stdout)}

    def status(self, out, status):
        ended = self.morphflow("status", out, status=status)
        return {row["job"]: row for row in rows_of(ended.stdout)}, ended.stderr

    def test_a_cancelled_task_is_named_and_then_made_up_for(self):
        self.write("g.yaml", GRAPH)
        self.write("gate.sh", GATE)
        shutil.copy(self.folder / "corpus/manifest.csv", self.folder / "corpus/a 'b'.csv")
        job = ("g.yaml", "manifest=corpus/a 'b'.csv", "--out", "my results")
        jobs = self.submit(*job, "--photos", "20", "--tasks", "2", "--time", "10")
        self.assertEqual([row["tasks"] for row in jobs.values()], ["2"] * 5 + ["1"])
        self.write("g.yaml", "The jobs have their own copy.")
        self.wait_until((self.folder / "waits-2").exists)
        self.assertIn("still in the queue", self.morphflow("submit", *job, status=2).stderr)
        self.assertEqual(self.status("my results", 0)[0]["stage4"]["waiting"], "2")

        self.call("scancel", f"{jobs['stage3']['id']}_2")
        self.wait_until(lambda: "Interrupted" in self.read("my results.jobs/1/stage3-2.log"))
        self.write("open", "")
        self.wait_until(lambda: not self.queue())
        states, said = self.status("my results", 1)
        self.assertEqual((states["stage3"]["done"], states["stage3"]["failed"]), ("1", "1"))
        self.assertIn("stage3-2.log", said)
        self.assertIn("stage3-2 failed", self.read("my results.jobs/1/results.log"))
        self.assertFalse((self.folder / "my results/scores.csv").exists())

        self.write("g.yaml", GRAPH)
        self.assertEqual(self.submit(*job, "--photos", "1", "--tasks", "2")["stage3"]["tasks"], "1")
        self.write("g.yaml", "The jobs have their own copy.")
        self.wait_until(lambda: not self.queue())
        self.assertEqual(self.status("my results", 0)[0]["results"]["done"], "1")
        self.assertEqual(self.computed("my results"), 0)
        self.write("g.yaml", GRAPH)
        self.assertEqual(self.morphflow("submit", *job, "--dry-run").stdout.count("#!/bin/sh"), 1)
        self.morphflow("run", *job[:2], "--cache", "local cache", "--out", "local")
        self.assertTrue(self.read("my results/scores.csv") == self.read("local/scores.csv"))

    def test_a_warning_saves_a_training(self):
        self.write("morphflow/site.yaml", "partition: gpu\n")
        job = (*TRAINING, "epochs=100000", "batch=4")
        for stage in "12":
            self.morphflow("run", *job, "--stage", stage)
        training = self.submit(*job)["stage3"]["id"]
        log = self.folder / "results/wavelet_siamese.jobs/1/stage3-1.log"
        self.wait_until(lambda: log.exists() and " steps of " in log.read_text())
        self.assertIn(" steps of ", self.status("wavelet_siamese", 0)[1])
        self.assertEqual(self.call("squeue", "-h", "-j", training, "-o", "%P").stdout.strip(), "gpu")
        self.call("scancel", "--batch", "--signal=USR1", training)
        self.wait_until(lambda: not self.queue())
        self.assertIn("Interrupted", log.read_text())
        self.assertIn("(checkpoints)", self.morphflow("cache", "list").stdout)

    def test_the_site_file_and_options_shape_the_scripts(self):
        self.write("site.yaml", "partition: long\naccount: lab\ntime: 2:00:00\nmemory: 16G\nsbatch: [--qos=low]\n")
        before = set(self.folder.rglob("*"))
        options = ("--site", "site.yaml", "--account", "other", "--dry-run")
        scripts = self.morphflow("submit", *TRAINING, "device=cuda:0", *options).stdout
        self.assertEqual(set(self.folder.rglob("*")), before)
        for line in ("partition=long", "account=other", "time=2:00:00", "mem=16384M", "qos=low", "signal=B:USR1@120"):
            self.assertEqual(scripts.count(f"#SBATCH --{line}\n"), scripts.count("#!/bin/sh"), line)
        self.assertTrue(0 < scripts.count("--gres=gpu:1") < scripts.count("#!/bin/sh"))
        self.assertNotIn("--gres", self.morphflow("submit", *TRAINING, "device=cpu", "--dry-run").stdout)
        has_cuda = b"libtorch_cuda" in (PROGRAM.parents[1] / "lib/libmorphflow_torch.so").read_bytes()
        self.assertEqual("--gres" in self.morphflow("submit", *TRAINING, "--dry-run").stdout, has_cuda)
        self.write("site.yaml", "partiton: long\ntime: 2 hours\n")
        self.assertRegex(
            self.morphflow("submit", *TRAINING, "--site", "site.yaml", status=2).stderr, r"(?s):1:1.*'partition'.*:2:7"
        )
        self.morphflow("submit", *TRAINING, "--partition", "a\necho b", "--dry-run", status=2)

    def test_a_refusal_by_slurm_leaves_no_job_behind(self):
        self.assertIn(
            "invalid partition",
            self.morphflow("submit", *TRAINING, "device=cuda:0", "--gpu-partition", "absent", status=1).stderr,
        )
        self.wait_until(lambda: not self.queue())


if __name__ == "__main__":
    if not shutil.which("slurmctld", path=os.environ["PATH"] + ":/usr/sbin"):
        sys.exit(SKIPPED)
    # A cluster of the user's own is never touched.
    if "MORPHFLOW_TEST_SLURM" not in os.environ:
        os.execve(
            SOURCE / "tools/slurm",
            ["slurm", sys.executable, "-B", *sys.argv],
            os.environ | {"MORPHFLOW_TEST_SLURM": "1"},
        )
    unittest.main()
