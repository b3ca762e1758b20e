"""Holds the files in schemas/ against the program and against an independent validator."""

import json
import re
import unittest

from program import SOURCE, ProgramTest

WRONG_NODES = [
    "{type: dtw, in: gray}",
    "{in: gray}",
    "{type: dwt}",
    "{type: dwt, in: gray, level: 3}",
    "{type: dwt, in: gray, levels: 99}",
    "{type: dwt, in: gray, levels: three}",
    "{type: dwt, in: gray, levels: [2, 3]}",
    "{type: dwt, in: gray, wavelet: harr}",
    "{type: dwt, in: [gray, gray]}",
    "{type: dwt, in: gray, cache: maybe}",
    "{type: dwt, in: gray, over: k}",
    "{type: dwt, in: gray, levels: $k, each: {k: {from: 1, to: 3}}}",
    "{type: align, in: gray, size: [1, 2, 3]}",
    "{type: cases, axis: way, of: [gray]}",
    "{type: subgraph, photos: gray}",
    "dwt",
]
START = "nodes:\n  corpus: {type: drawn_faces}\n  gray: {type: grayscale, in: corpus}\n"


class Schemas(ProgramTest):
    def refused(self, schema, *files):
        path = SOURCE / f"schemas/{schema}.schema.json"
        ended = self.call("check-jsonschema", "-o", "json", "--schemafile", path, *files, status=None)
        verdict = json.loads(ended.stdout)
        self.assertFalse(verdict.get("parse_errors"))
        return {error["filename"] for error in verdict["errors"]}

    def test_generated_files_are_current(self):
        for form, file in (("schema", "schemas/graph.schema.json"), ("markdown", "docs/nodes.md")):
            is_current = self.morphflow("nodes", "--format", form).stdout == (SOURCE / file).read_text()
            self.assertTrue(is_current, f"{file} is out of date; run tools/generate")

    def test_they_are_schemas(self):
        self.call("check-jsonschema", "--check-metaschema", *(SOURCE / "schemas").iterdir())

    def test_shipped_graphs_and_the_examples_of_nodes_pass(self):
        examples = re.findall(r"```yaml\n\w+:(.*)\n", (SOURCE / "docs/nodes.md").read_text())
        self.assertGreater(len(examples), 50)
        self.write("examples.yaml", "nodes:\n" + "".join(f"  n{i}:{text}\n" for i, text in enumerate(examples)))
        self.assertEqual(self.refused("graph", "examples.yaml", *(SOURCE / "graphs").rglob("*.yaml")), set())

    def test_wrong_graphs_fail_it_and_the_program(self):
        graphs = [f"{START}  wrong: {node}\n" for node in WRONG_NODES] + [START + "node: {}", "params: {}"]
        names = {f"{i}.yaml": text for i, text in enumerate(graphs)}
        for name, text in names.items():
            self.write(name, text)
            self.morphflow("check", name, status=2)
        self.write("right.yaml", START)
        self.assertEqual(self.refused("graph", "right.yaml", *names), set(names))

    def test_records_and_manifests(self):
        self.draw_corpus()
        self.morphflow(
            "run", "handcrafted", "manifest=corpus/manifest.csv", "eyes=landmarks", "detector=hog", "--out", "out"
        )
        self.write("wrong.json", json.dumps(self.record() | {"status": "fine"}))
        self.assertEqual(self.refused("run", "corpus/run.json", "out/run.json", "wrong.json"), {"wrong.json"})
        rows = self.table("corpus/manifest.csv")
        self.write("rows.json", json.dumps(rows))
        self.write("wrong.json", json.dumps([rows[0] | {"label": "1"}]))
        self.assertEqual(self.refused("manifest", "rows.json", "wrong.json"), {"wrong.json"})


if __name__ == "__main__":
    unittest.main()
