
# The system's Python is the harness's, and may be closed to pip. The folder lies outside the
# autograder's, which programs are shut out of.
libraries="${AUTOGRADER:-/autograder}-libraries"
source="${AUTOGRADER:-/autograder}/source"
python3 -c "import ensurepip" 2>/dev/null || { apt-get update && apt-get install -y python3-venv; }
umask 022
python3 -m venv "$libraries"
"$libraries/bin/python3" -m pip install --no-cache-dir -r "$source/engine/requirements.txt"
"$libraries/bin/python3" "$source/check.py" --libraries
