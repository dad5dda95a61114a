#!/bin/sh
set -u
cd "${GRADE:-/grade}" || exit 2
mkdir -p results
rm -f results/results.json
@libraries@# Where the kernel offers nothing better, the program runs as another user, shut out of all this.
closed=$(stat -c %a .)
chmod go-rwx .
python3 tests/check.py student --format prairielearn --output results/results.json
chmod "$closed" . # The platform reads the result from outside, perhaps as another user.
test -s results/results.json
