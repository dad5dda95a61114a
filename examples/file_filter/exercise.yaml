reference: unique.py
writes: out.txt
cases:
  - args: in.txt out.txt
    files: {in.txt: "b\na\nb\nB\n\na\n"}
  - args: in.txt out.txt
    files: {in.txt: ""}
  - args: missing.txt out.txt
    exit: 1
