"""Follows the authors' pages as a reader would.

A block whose first line is a comment with a file's name is saved under that name. `sh` blocks are run, and each line of
a `text` block must be in what the one before it printed, whatever its spacing and figures.
"""

import re
import unittest

from program import SOURCE, ProgramTest


def loosely(text):
    return re.sub(r"[\s,\"]+", " ", re.sub(r"\d+\.\d+", "0", text)).strip()


class Docs(ProgramTest):
    def follow(self, page):
        blocks = re.findall(r"```(\w+)\n(.*?)```", (SOURCE / "docs" / page).read_text(), re.DOTALL)
        printed = None
        for (language, text), (_, following) in zip(blocks, [*blocks[1:], ("", "")], strict=True):
            if name := re.match(r"# ([\w/]+\.\w+)\n", text):
                self.write(name[1], text)
            elif language == "sh":
                ended = self.call("bash", "-eo", "pipefail", "-c", text, status=2 if ": error: " in following else 0)
                printed = loosely(ended.stdout + ended.stderr)
            elif language == "text":
                for line in text.splitlines():
                    self.assertIn(loosely(line.removesuffix("...")), printed)
            else:
                self.assertIn(language, ("cpp", "json"), f"nothing runs this block:\n{text}")
        self.assertIsNotNone(printed)

    def test_the_tutorial(self):
        self.follow("tutorial.md")

    def test_the_graph_language(self):
        self.follow("graphs.md")

    def test_own_models(self):
        (self.folder / "detector.onnx").symlink_to(SOURCE / "tests/reference/brightness.onnx")
        self.follow("models.md")

    def test_writing_a_node(self):
        node = (SOURCE / "nodes/features/sharpness_node.cpp").read_text()
        self.assertIn(f"```cpp\n{node}```", (SOURCE / "docs/writing-nodes.md").read_text())
        self.assertLessEqual(len(node.splitlines()), 40)
        self.follow("writing-nodes.md")

    def test_links_lead_somewhere(self):
        for page in [SOURCE / "README.md", *(SOURCE / "docs").glob("*.md")]:
            for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
                target = page.parent / file if file else page
                self.assertTrue(target.exists(), f"{page.name}: {file}")
                titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
                anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
                self.assertIn(anchor, anchors, f"{page.name}: {file}")


if __name__ == "__main__":
    unittest.main()
