"""Runs clang-tidy on every compiled file that has not already passed with the same content.

usage: tidy.py ENVIRONMENT PASSED_FOLDER
"""

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"


def own_inputs() -> dict[Path, list[Path]]:
    """For each object file, the project's files that went into it."""
    listing = subprocess.run(["ninja", "-C", BUILD, "-t", "deps"], capture_output=True, text=True, check=True).stdout
    inputs = {}
    for block in listing.strip().split("\n\n"):
        target, *lines = block.splitlines()
        paths = {Path(os.path.normpath(BUILD / line.strip())) for line in lines}
        inputs[BUILD / target.split(": #deps")[0]] = sorted(path for path in paths if path.is_relative_to(ROOT))
    return inputs


def fingerprint(command: str, files: list[Path]) -> str:
    """It is the same in every checkout. The command names the environment, and so the tools' versions."""
    digest = hashlib.sha256(command.replace(str(ROOT), "").encode())
    for file in files:
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return digest.hexdigest()


def main(environment: Path, passed: Path) -> int:
    inputs = own_inputs()
    passed.mkdir(parents=True, exist_ok=True)

    def passes(unit: dict[str, str]) -> bool:
        settings = [folder / ".clang-tidy" for folder in Path(unit["file"]).parents if folder.is_relative_to(ROOT)]
        files = inputs[BUILD / unit["output"]] + [file for file in settings if file.exists()]
        stamp = passed / fingerprint(unit["command"], files)
        if stamp.exists():
            return True
        headers = f"--extra-arg=-isystem{environment / 'include'}"
        tidy = ["clang-tidy", "--quiet", "-p", str(BUILD), headers, unit["file"]]
        result = subprocess.run(tidy, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            print(result.stdout, result.stderr, flush=True)
            return False
        stamp.touch()
        return True

    units = json.loads((BUILD / "compile_commands.json").read_text())
    units = [unit for unit in units if not Path(unit["file"]).is_relative_to(BUILD)]
    print(f"clang-tidy: {len(units)} files; the first time takes some minutes", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(passes, units))) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
