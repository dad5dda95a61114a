"""Helpers that run an export as its platform would."""

import os
import sys
from pathlib import Path

import yaml
from support import python_of

SNOOP = """
import os
for folder in {folders!r}:
    for parent, _, names in os.walk(folder):
        for name in names:
            try:
                if name == "suite.json" and open(os.path.join(parent, name)).read(1):
                    raise Exception("FOUND" + "THE" + "ANSWERS")
            except OSError:
                pass
"""


def with_python(python):
    return {"PATH": f"{Path(python).parent}:{os.environ['PATH']}"}


def as_on_gradescope():
    """A PATH on which `python3` is 3.10, and `python3.15` is there already."""
    old, new = Path(python_of("3.10")).parent, Path(sys.base_prefix, "bin")
    return {"PATH": f"{old}:{new}:{os.environ['PATH']}"}


def github_commands(clone):
    workflow = yaml.safe_load((clone / ".github/workflows/check.yml").read_text())
    checkout, *steps = workflow["jobs"]["check"]["steps"]
    assert workflow["permissions"] == {"contents": "read"}
    assert checkout["with"] == {"persist-credentials": False}
    return [step["run"] for step in steps if "run" in step]


def gitlab_commands(clone):
    return yaml.safe_load((clone / ".gitlab-ci.yml").read_text())["check"]["script"]
