"""The shapes that YAML values may have. Each both reads a node and describes itself as a schema.

They read YAML's nodes and not its values, so text stays as it was written (010, no, 1.10) and
every error has a line.
"""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NoReturn
lazy import difflib

lazy import yaml  # Kinds and comparisons declare their keys with these, and a kit has no YAML.

from grader.errors import ExerciseError

type Schema = dict[str, Any]


class Entry(dict[str, Any]):
    """A mapping that knows where it, and each of its keys, was written."""

    place: str
    places: dict[str, str]

    def fail(self, key: str, message: str) -> NoReturn:
        """Raise ExerciseError at the key's line, or at the mapping's if it has no such key."""
        raise ExerciseError(f"{self.places.get(key, self.place)}: {message}")


def nearest(word: str, choices: Iterable[str]) -> str:
    """Return a sentence that suggests the nearest choice, or else lists them all."""
    choices = list(choices)
    close = difflib.get_close_matches(word.casefold(), choices, 1)
    return f"Did you mean `{close[0]}`?" if close else f"The choices are: {', '.join(choices)}."


def _place(node: yaml.Node) -> str:
    return f"{node.start_mark.name}, line {node.start_mark.line + 1}"


def _fail(node: yaml.Node, message: str) -> NoReturn:
    raise ExerciseError(f"{_place(node)}: {message}")


class YamlShape:
    """The shape of plain text, and the base of the other shapes."""

    node_id = "scalar"  # PyYAML's name for the sort of node that it reads.
    wanted = "text (put quotes around it if it has brackets, or a colon and a space)"

    def read(self, node: yaml.Node, key: str) -> Any:
        """Return the node's value, or raise ExerciseError. `key` is its name in messages."""
        if not self.fits(node):
            self.refuse(node, key)
        return self.convert(node, key)

    def fits(self, node: yaml.Node) -> bool:
        return getattr(node, "id", "") == self.node_id

    def refuse(self, node: yaml.Node, key: str) -> NoReturn:
        """Raise the ExerciseError that says what was wanted here."""
        found = f", not `{node.value[:40]}`" if isinstance(node.value, str) and node.value else ""
        _fail(node, f"`{key}` must be {self.wanted}{found}.")

    def convert(self, node: yaml.Node, key: str) -> Any:
        """Return the value of a node that is known to be of the right sort."""
        return node.value

    def schema(self) -> Schema:
        """Return the JSON Schema of this shape."""
        return {"type": ["string", "number", "boolean", "null"]}


type Keys = Mapping[str, tuple[YamlShape, str]]  # A mapping's keys, each with shape and meaning.


class Number(YamlShape):
    """A number from `least` to `most`."""

    def __init__(self, least: float, most: float, *, whole: bool = False) -> None:
        self.least, self.most, self.whole = least, most, whole
        noun = "whole number" if whole else "number"
        self.wanted = f"a {noun} from {least:.12g} to {most:.12g}"

    def convert(self, node: yaml.Node, key: str) -> float:
        try:
            value = float(node.value)
        except ValueError:
            value = math.nan
        if not self.least <= value <= self.most or (self.whole and value != int(value)):
            self.refuse(node, key)
        return int(value) if value == int(value) else value

    def schema(self) -> Schema:
        kind = "integer" if self.whole else "number"
        return {"type": kind, "minimum": self.least, "maximum": self.most}


class Flag(YamlShape):
    """True or false, also written as yes or no, and on or off."""

    wanted = "true or false"

    def convert(self, node: yaml.Node, key: str) -> bool:
        if node.value.casefold() not in ("true", "yes", "on", "false", "no", "off"):
            self.refuse(node, key)
        return node.value.casefold() in ("true", "yes", "on")

    def schema(self) -> Schema:
        return {"type": "boolean"}


class Choice(YamlShape):
    """One of a list of words, in any letter case."""

    def __init__(self, choices: Iterable[str]) -> None:
        self.choices = list(choices)

    def convert(self, node: yaml.Node, key: str) -> str:
        word: str = node.value.casefold()
        if word not in self.choices:
            _fail(node, f"`{key}` cannot be `{node.value}`. {nearest(word, self.choices)}")
        return word

    def schema(self) -> Schema:
        return {"enum": self.choices}


class ListOf(YamlShape):
    """A list whose items have one shape. It is read as a tuple."""

    node_id, wanted = "sequence", "a list"

    def __init__(self, item: YamlShape) -> None:
        self.item = item

    def convert(self, node: yaml.Node, key: str) -> tuple[Any, ...]:
        return tuple(self.item.read(item, key) for item in node.value)

    def schema(self) -> Schema:
        return {"type": "array", "items": self.item.schema()}


class MapOf(YamlShape):
    """A mapping with any keys, whose values have one shape. It is read as an Entry."""

    node_id, wanted = "mapping", "a set of `key: value` lines"

    def __init__(self, item: YamlShape) -> None:
        self.item = item

    def shape_of(self, key: yaml.Node) -> YamlShape:
        return self.item

    def convert(self, node: yaml.Node, key: str) -> Entry:
        entry = Entry()
        entry.place, entry.places = _place(node), {}
        for name_node, value in node.value:
            name = TEXT.read(name_node, "a key")
            if name in entry:
                first = entry.places[name].rpartition(", ")[2]
                _fail(name_node, f"`{name}` is written twice. The first is on {first}.")
            entry[name] = self.shape_of(name_node).read(value, name)
            entry.places[name] = _place(name_node)
        return entry

    def schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self.item.schema()}


class Fields(MapOf):
    """A mapping with known keys, each of which has its own shape."""

    def __init__(self, fields: Keys, required: tuple[str, ...] = ()) -> None:
        self.fields, self.required = fields, required

    def shape_of(self, key: yaml.Node) -> YamlShape:
        if key.value not in self.fields:
            _fail(key, f"unknown key `{key.value}`. {nearest(key.value, self.fields)}")
        return self.fields[key.value][0]

    def convert(self, node: yaml.Node, key: str) -> Entry:
        entry = super().convert(node, key)
        for name in self.required:
            if name not in entry:
                _fail(node, f"`{name}` is missing. {self.fields[name][1]}")
        return entry

    def schema(self) -> Schema:
        properties = {
            name: {"description": about, **shape.schema()}
            for name, (shape, about) in self.fields.items()
        }
        closed = {"additionalProperties": False, "required": list(self.required)}
        return {"type": "object", "properties": properties, **closed}


class Either(YamlShape):
    """One of several shapes, told apart by whether the node is text, a list or a mapping."""

    def __init__(self, *shapes: YamlShape) -> None:
        self.shapes = shapes

    def read(self, node: yaml.Node, key: str) -> Any:
        fitting = (shape for shape in self.shapes if shape.fits(node))
        return next(fitting, self.shapes[0]).read(node, key)

    def schema(self) -> Schema:
        return {"anyOf": [shape.schema() for shape in self.shapes]}


class OneOrMore(Either):
    """One item or a list of them. Both are read as a tuple."""

    def __init__(self, item: YamlShape) -> None:
        super().__init__(item, ListOf(item))

    def read(self, node: yaml.Node, key: str) -> tuple[Any, ...]:
        value = super().read(node, key)
        return value if isinstance(value, tuple) else (value,)


class Named(YamlShape):
    """A shape that may contain itself, and so has a name in the schema."""

    node_id = "mapping"
    shape: YamlShape

    def __init__(self, name: str) -> None:
        self.name = name

    def read(self, node: yaml.Node, key: str) -> Any:
        return self.shape.read(node, key)

    def schema(self) -> Schema:
        return {"$ref": f"#/$defs/{self.name}"}


TEXT = YamlShape()
TEXTS = OneOrMore(TEXT)
