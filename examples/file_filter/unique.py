"""Copy a file without its repeated lines. Exit with status 1 if it does not exist."""

import sys

# BEGIN SOLUTION
try:
    with open(sys.argv[1]) as source:
        lines = dict.fromkeys(source.read().splitlines())
except FileNotFoundError:
    sys.exit("There is no such file.")
with open(sys.argv[2], "w") as target:
    target.writelines(line + "\n" for line in lines)
# END SOLUTION
