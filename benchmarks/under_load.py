"""200 gradings of a mixed set while every core is busy. Exits with 1 if any result differs."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from workloads import GRADE, REFERENCE, ROOT

RIGHT = REFERENCE.read_text()
QUICK = [
    RIGHT,
    RIGHT + "input('Press Enter')",
    RIGHT.replace("ValueError", "KeyError"),
    RIGHT.replace("root.build()", "root.build(); input('Who starts? '); input()"),
    RIGHT.replace("input(PROMPT)", "print(PROMPT) or __import__('os').read(0, 99)"),
    (ROOT / "examples/wrong_pile.py").read_text(),
]
RUNAWAY = [
    RIGHT.replace("continue", "while True: pass"),
    "n = 1\nwhile n: n += 1",
    "import time; time.sleep(999)",
]
# In a brief try, time races with the other limit. So the status of a case that these fail may vary.
FLOODING = [
    "while True: print('x' * 50)",
    "x = []\nwhile True: x.append(bytes(range(256)) * 4000)",
]


def graded(path):
    command = [GRADE, path, "--format=json", "--show-hidden"]
    result = json.loads(subprocess.run(command, capture_output=True).stdout)
    if path.read_text() in FLOODING:
        return result["skills"], [case["status"] == "passed" for case in result["cases"]]
    return result["cases"], result


def main(folder):
    paths = [folder / f"{number}.py" for number in range(len(QUICK + RUNAWAY + FLOODING))]
    for path, text in zip(paths, QUICK + RUNAWAY + FLOODING, strict=True):
        path.write_text(text)
    calm = {path: graded(path) for path in paths}
    # Each spins for as long as we live, however slow the machine is, and no longer.
    spin = [sys.executable, "-c", f"import os\nwhile os.getppid() == {os.getpid()}: pass"]
    busy = [subprocess.Popen(spin) for _ in range(os.cpu_count())]
    try:
        mixed = paths[: len(QUICK)] * 30 + paths[len(QUICK) :] * 4
        different = [path.name for path in mixed if graded(path) != calm[path]]
    finally:
        for process in busy:
            process.kill()
    print(f"{len(mixed) - len(different)} of {len(mixed)} results are identical.", *different)
    return bool(different)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        sys.exit(main(Path(name)))
