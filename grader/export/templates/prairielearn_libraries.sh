# Unless the image has the libraries, they go into a folder that programs may read. If that fails,
# the check below says so, and the submission is not gradable.
if ! python3 tests/check.py --libraries >/dev/null 2>&1; then
  libraries=$(mktemp -d) || exit 2
  trap 'rm -rf "$libraries"' EXIT
  chmod 755 "$libraries"
  (umask 022 && python3 -m venv "$libraries" &&
    "$libraries/bin/python3" -m pip install -q --no-cache-dir -r tests/engine/requirements.txt)
  PATH="$libraries/bin:$PATH"
fi
