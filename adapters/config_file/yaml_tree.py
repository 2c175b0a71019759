"""YAML as a tree of text that remembers its lines.

Scalars stay text, so that the field decides what they mean: YAML's own rules would make a boolean of a room called
`no`, 600 of `10:00` and 8 of a sensor called `010`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, count
from typing import Any, NamedTuple

from ruamel.yaml import YAML, nodes
from ruamel.yaml.composer import Composer
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.events import AliasEvent, CollectionStartEvent
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.scanner import Scanner
from ruamel.yaml.tokens import ScalarToken

from ...home.limits import MAX_CONFIG_DEPTH, MAX_CONFIG_VALUES
from ...home.spelling import is_printable

Keys = tuple[str | int, ...]

NULLS = ("", "~", "null", "Null", "NULL")
_MERGE = "<<"
_SYNTAX_HINTS = {
    r"character '\\t'": "indent with spaces, not tabs",
    "mapping values are not allowed": "check the indentation, and put quotes round a value that holds ': '",
    "could not find expected ':'": "a key needs a colon and a space after it",
    "expected <block end>": "the indentation does not match the lines above",
    "expected ',' or|flow node": "a bracket or a comma is missing, or a value needs quotes",
    "quoted scalar": "a quote is not closed, or a backslash needs single quotes round it",
}


class Node(NamedTuple):
    value: str | list[Node] | dict[str, Node] | None
    line: int  # of its key, if it has one
    quoted: bool = False


class LineError(Exception):
    def __init__(self, line: int, problem: str, keys: Keys = ()) -> None:
        super().__init__(f"{dotted(keys)}: {problem}" if keys else problem)
        self.line, self.problem, self.keys = line, problem, keys


def dotted(keys: Keys) -> str:
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{shown(key)}" for key in keys).removeprefix(".")


def shown(text: str) -> str:
    """Text fit for an error message. What does not look like a name may be a token in the wrong place."""
    name = re.fullmatch(r"[\w ./'-]{1,80}", text) and not re.search(r"[^\W_]{20}|(\d[^\W\d_]+){2}", text)
    return text if name else "..."


def compose(text: str) -> Iterator[nodes.Node]:
    """The library's own tree of each document, in which every node knows where it begins and ends."""
    yaml = YAML(typ="base", pure=True)
    yaml.version, yaml.Scanner, yaml.Composer = (1, 1), _Scanner, _Composer
    return yaml.compose_all(text)


def parse_yaml(text: str) -> Node:
    try:
        documents = [_node(document, count(1)) for document in compose(text)]
    except MarkedYAMLError as error:
        raise _syntax_error(error) from None
    except ReaderError as error:
        raise LineError(text.count("\n", 0, error.position) + 1, "a control character; save as UTF-8 text") from None
    except (ValueError, OverflowError):  # the library lets these out for an escape beyond Unicode
        raise LineError(1, "a backslash in double quotes is wrong; use single quotes") from None
    except AssertionError:  # and this for a version that it does not know
        raise LineError(1, "remove the %YAML line") from None
    first, *others = [node for node in documents if node.value is not None] or [Node(None, 1)]
    if others:
        raise LineError(others[0].line, "a second document begins; remove the '---' above")
    return first


class _Scanner(Scanner):
    def scan_plain(self) -> ScalarToken:
        """In `{hall:, den:}` the colons end the keys, as YAML says. The library would make them part of the names."""
        token = super().scan_plain()
        reader = self.reader
        if self.flow_level and token.value.endswith(":") and reader.index == token.end_mark.index:
            token.value = token.value[:-1].rstrip()
            reader.pointer, reader.index, reader.column = reader.pointer - 1, reader.index - 1, reader.column - 1
        return token


class _Composer(Composer):
    def compose_node(self, parent: Any, index: Any) -> Any:
        """Refuses what a config never holds, and gives an alias the line on which it is used."""
        self.warn_double_anchors = False
        event = self.parser.peek_event()
        line = event.start_mark.line + 1
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise LineError(line, "tags such as !secret and !include are not read; write the value, in quotes")
        if event.anchor and not re.fullmatch(r"[\w-]+", event.anchor):  # more likely a value that begins with & or *
            raise LineError(line, "this is not YAML: a value may need quotes")
        if not isinstance(event, AliasEvent):
            _check_depth(self.depth + isinstance(event, CollectionStartEvent), line)
            return super().compose_node(parent, index)
        if event.anchor not in self.anchors or self.anchors[event.anchor].end_mark is None:  # or is within itself
            raise LineError(line, "'*' refers to no '&' above; put quotes round a value that begins with it")
        return Alias(super().compose_node(parent, index), event.start_mark, event.end_mark)


class Alias(NamedTuple):
    node: nodes.Node
    start_mark: Any
    end_mark: Any


def _node(node: nodes.Node | Alias, counter: Iterator[int], depth: int = 0, used_on: int = 0) -> Node:
    """Writes aliases out, within the limits. Within one, `used_on` is the line that brings it in."""
    line = node.start_mark.line + 1
    if isinstance(node, Alias):
        return _node(node.node, counter, depth, used_on or line)._replace(line=line)
    if next(counter) > MAX_CONFIG_VALUES:
        raise LineError(used_on or line, f"more than {MAX_CONFIG_VALUES:,} values, with aliases written out")
    if isinstance(node, nodes.ScalarNode):
        if not is_printable("".join(node.value.split())):
            raise LineError(line, "a character that cannot be shown; if it comes of a backslash, use single quotes")
        quoted = node.style is not None
        return Node(None if node.value in NULLS and not quoted else node.value, line, quoted)
    _check_depth(depth + 1, used_on or line)
    keyed = isinstance(node, nodes.MappingNode)
    items = [_node(item, counter, depth + 1, used_on) for item in (chain(*node.value) if keyed else node.value)]
    return Node(_mapping(items) if keyed else items, line)


def _check_depth(depth: int, line: int) -> None:
    if depth > MAX_CONFIG_DEPTH:
        raise LineError(line, f"nested more than {MAX_CONFIG_DEPTH} deep")


def _mapping(items: list[Node]) -> dict[str, Node]:
    own: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, node in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key.value, str) or not (name := key.value.strip()):
            raise LineError(key.line, "a key must be a name")
        if name in own:
            raise LineError(key.line, f"'{shown(name)}' is already on line {own[name].line}; keep one, or join them")
        if name != _MERGE:
            own[name] = node._replace(line=key.line)
            continue
        for source in node.value if isinstance(node.value, list) else [node]:
            if not isinstance(source.value, dict):
                raise LineError(key.line, "'<<' must refer to keys and values")
            merged = source.value | merged
    return merged | own


def _syntax_error(error: MarkedYAMLError) -> LineError:
    """In our own words, since the library's quote the line, token and all."""
    said = f"{error.context} {error.problem}"
    hint = next((hint for sign, hint in _SYNTAX_HINTS.items() if re.search(sign, said)), "a value may need quotes")
    # Something left open is noticed only further down; the line to mend is where it began.
    left_open = re.search("simple key|quoted scalar|flow (mapping|sequence)", said)
    mark = (left_open and error.context_mark) or error.problem_mark
    return LineError(mark.line + 1 if mark else 1, f"this is not YAML: {hint}")
