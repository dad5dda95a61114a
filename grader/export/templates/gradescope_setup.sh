#!/usr/bin/env bash
# Runs once, when Gradescope builds the image.
set -euo pipefail

need() {
  command -v "$1" >/dev/null || { apt-get update && apt-get install -y "${@:2}"; }
}
need python3 python3
@needs@
python3 -m compileall -q "${AUTOGRADER:-/autograder}/source/engine"
@libraries@