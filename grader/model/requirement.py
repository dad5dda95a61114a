"""A library as pip names it, such as `pandas[excel]>=2,<4`. A kit has no `packaging` for this."""

import math
import re
from typing import NamedTuple

_NAME = r"[a-z0-9](?:[a-z0-9._-]*[a-z0-9])?"
_RELEASE = r"[0-9]{1,20}(?:\.[0-9]{1,20})*"
_VERSION = rf"({_RELEASE})(?:(a|b|rc)([0-9]+))?(?:\.post([0-9]+))?(?:\.dev([0-9]+))?"
_BOUND = rf"(?:==|!=){_RELEASE}\.\*|(?:[=!<>]=|[<>]|~=(?=[0-9]+\.[0-9])){_VERSION}"
_REQUIREMENT = rf"(?ai) *({_NAME}) *(?:\[ *({_NAME}(?: *, *{_NAME})*) *\])?([ -~]*)"


class Requirement(NamedTuple):
    name: str
    extras: tuple[str, ...] = ()
    bounds: tuple[str, ...] = ()  # Such as ">=1.26".

    def __str__(self) -> str:
        extras = f"[{','.join(self.extras)}]" if self.extras else ""
        return self.name + extras + ",".join(self.bounds)

    def accepts(self, version: str) -> bool:
        """Return whether a version is within the bounds. An unreadable one is accepted."""
        installed = _version(version.partition("+")[0])
        return not installed or all(_is_within(installed, bound) for bound in self.bounds)


def parse(text: str) -> Requirement | None:
    """Read a name with its extras and versions. Return None for anything else, such as a URL."""
    if not (match := re.fullmatch(_REQUIREMENT, text)):
        return None
    name, extras, rest = match.groups(default="")
    written = rest.split(",") if rest.strip() else []
    bounds = tuple(re.sub(r"^([=!<>~]+) +", r"\1", bound.strip()) for bound in written)
    if not all(re.fullmatch(_BOUND, bound) for bound in bounds):
        return None
    return Requirement(name, tuple(extras.replace(",", " ").split()), bounds)


def canonical(name: str) -> str:
    """Return the one spelling of all those that pip takes for the same name."""
    return re.sub(r"[-_.]+", "-", name).lower()


def pip_arguments(requires: tuple[str, ...]) -> str:
    """Return requirements as they are typed after `pip install`, in any system's shell."""
    return " ".join(text if re.fullmatch(r"[\w.-]+", text) else f'"{text}"' for text in requires)


class _Version(NamedTuple):
    """The parts of a version, such that later versions are greater."""

    release: tuple[int, ...]  # Without zeros at its end.
    pre: tuple[str, int]
    post: int
    dev: float


_FINAL = ("z", 0)  # After "a", "b" and "rc".


def _version(text: str) -> _Version | None:
    if not (match := re.fullmatch(_VERSION, text)):
        return None
    release, stage, number, post, dev = match.groups()
    parts = _numbers(release)
    while parts and not parts[-1]:
        parts.pop()
    pre = (stage, int(number)) if stage else _FINAL
    if dev and not (stage or post):
        pre = ("", 0)  # 1.0.dev1 comes before 1.0a1.
    return _Version(tuple(parts), pre, int(post) if post else -1, int(dev) if dev else math.inf)


def _numbers(release: str) -> list[int]:
    return [int(part) for part in release.split(".")]


def _starts_with(version: _Version, numbers: list[int]) -> bool:
    return [*version.release, *[0] * len(numbers)][: len(numbers)] == numbers


def _is_within(installed: _Version, bound: str) -> bool:
    text = bound.lstrip("=!<>~")
    sign = bound.removesuffix(text)
    if not (limit := _version(text)):  # It ends in a star.
        return _starts_with(installed, _numbers(text.removesuffix(".*"))) == (sign == "==")
    if sign == "~=":
        release = re.split(r"a|b|rc|\.post|\.dev", text)[0]
        return installed >= limit and _starts_with(installed, _numbers(release)[:-1])
    if sign == "<" and (limit.pre, limit.dev) == (_FINAL, math.inf):
        limit = _version(f"{text}.dev0") or limit  # To pip, 2.0rc1 is not below 2.0.
    if sign == ">" and (limit.post, limit.dev) == (-1, math.inf):
        installed = installed._replace(post=-1)  # Nor 2.0.post1 above it.
    if installed == limit:
        return sign in ("==", "<=", ">=")
    return sign in (("<", "<=", "!=") if installed < limit else (">", ">=", "!="))
