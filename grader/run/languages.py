"""The languages that need no configuration. A new one is one more entry in LANGUAGES."""

from __future__ import annotations

from grader.model.program import Language, Program

PYTHON = Language("python", (".py",))
_JVM = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xshare:auto")

LANGUAGES = (
    PYTHON,
    Language(
        "c",
        (".c",),
        build=("cc", "-O1", "-o", "program.out", "{sources}", "-lm"),
        run=("./program.out",),
        main=r"\bmain\s*\(",
    ),
    Language(
        "java",
        (".java",),
        build=("javac", *(f"-J{flag}" for flag in _JVM), "-J-Xmx512m", "-d", ".", "{sources}"),
        run=("java", *_JVM, "-Xmx{memory}m", "-Xms16m", "-Djava.io.tmpdir=.", "-cp", ".", "{stem}"),
        main=r"\bvoid\s+main\s*\(",
    ),
    Language(
        "javascript",
        (".js", ".mjs", ".cjs"),
        build=("node", "--check", "{entry}"),
        run=("node", "{entry}"),
        main=r"stdin|readFileSync|process\.argv|console\.log",
        reads_ahead=True,
    ),
)


def command(template: tuple[str, ...], program: Program, memory: int) -> tuple[str, ...]:
    """Fill in a language's command. No shell is involved, and no file name reads as an option."""
    words: list[str] = []
    for word in template:
        if word == "{sources}":
            words += [f"./{name}" for name in sorted(program.sources())]
        else:
            word = word.replace("{memory}", str(memory)).replace("{entry}", f"./{program.entry}")
            words.append(word.replace("{stem}", _stem(program)))
    return tuple(words)


def arranged(program: Program) -> Program:
    """Undo what uploading did to the main file's name, where a compiler cares about it."""
    if not program.language.run:
        return program
    name, suffixes = program.entry, program.language.suffixes
    if program.language.name == "java":
        name = _stem(program).rpartition(".")[2] + ".java"
    elif not name.endswith(suffixes):
        name = name.partition(".")[0] + suffixes[0]
    files = {name if old == program.entry else old: data for old, data in program.files.items()}
    files[name] = files[name].removeprefix(b"\xef\xbb\xbf")  # javac refuses a byte order mark.
    return program.but(files=files, entry=name)


def _stem(program: Program) -> str:
    import re

    stem = program.entry.rpartition("/")[2].partition(".")[0].lstrip("-@")
    if program.language.name != "java":
        return stem
    source = program.files[program.entry].decode("utf-8-sig", errors="replace")
    code = re.sub(r'"(?:\\.|[^"\\\n])*"|//.*|/\*[\s\S]*?(?:\*/|\Z)', "", source)
    declared = [
        (not match[1], code.count("{", 0, match.start()) - code.count("}", 0, match.start()), match)
        for match in list(re.finditer(r"(public\s+(?:\w+\s+)?)?\bclass\s+(\w+)", code))[:100]
    ]
    main = re.search(program.language.main, code)
    outer = [(private, match) for private, depth, match in declared if depth == 0]
    before_main = [match for _, match in outer if main and match.start() < main.start()]
    public = [match for private, match in outer if not private]
    name = (public or before_main)[-1][2] if public or before_main else stem
    package = re.search(r"\bpackage\s+([\w.]+)\s*;", code)
    return f"{package[1]}.{name}" if package else name
