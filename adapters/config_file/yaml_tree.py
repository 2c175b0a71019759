"""YAML as a tree of text that remembers its lines.

Scalars stay text, so that the field decides what they mean: YAML's own rules would make a boolean of a room called
`no`, 600 of `10:00` and 8 of a sensor called `010`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import yaml

from ...home.limits import MAX_CONFIG_DEPTH, MAX_CONFIG_VALUES
from ...home.spelling import is_printable

_NULLS = ("", "~", "null", "Null", "NULL")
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
    size: int = 1  # values in it, with aliases written out
    depth: int = 0


class LineError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def shown(text: str) -> str:
    """Text fit for an error message. What does not look like a name may be a token in the wrong place."""
    name = re.fullmatch(r"[\w ./'-]{1,80}", text) and not re.search(r"[^\W_]{20}|(\d[^\W\d_]+){2}", text)
    return text if name else "..."


def parse_yaml(text: str) -> Node:
    events = yaml.parse(text, yaml.SafeLoader)
    anchors: dict[str, Node] = {}
    try:
        documents = [_node(next(events), events, anchors, 0) for e in events if isinstance(e, yaml.DocumentStartEvent)]
    except yaml.MarkedYAMLError as error:
        raise _syntax_error(error) from None
    except yaml.reader.ReaderError as error:
        raise LineError(text.count("\n", 0, error.position) + 1, "a control character; save as UTF-8 text") from None
    except (ValueError, OverflowError):  # PyYAML lets these out for an escape beyond Unicode
        raise LineError(1, "a backslash in double quotes is wrong; use single quotes") from None
    first, *others = [node for node in documents if node.value is not None] or [Node(None, 1)]
    if others:
        raise LineError(others[0].line, "a second document begins; remove the '---' above")
    return first


def _node(event: yaml.Event, events: Iterator[yaml.Event], anchors: dict[str, Node], depth: int) -> Node:
    line = event.start_mark.line + 1 if event.start_mark else 1
    if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
        raise LineError(line, "tags such as !secret and !include are not read; write the value, in quotes")
    if isinstance(event, yaml.AliasEvent):
        if event.anchor not in anchors:
            raise LineError(line, "'*' refers to no '&' above; put quotes round a value that begins with it")
        node = anchors[event.anchor]._replace(line=line)
    elif isinstance(event, yaml.ScalarEvent):
        if not is_printable("".join(event.value.split())):
            raise LineError(line, "a character that cannot be shown; if it comes of a backslash, use single quotes")
        quoted = event.style is not None
        node = Node(None if event.value in _NULLS and not quoted else event.value, line, quoted)
    else:
        node = _collection(isinstance(event, yaml.MappingStartEvent), line, events, anchors, depth + 1)
    _check_depth(depth + node.depth, line)
    if anchor := getattr(event, "anchor", None):
        anchors[anchor] = node
    return node


def _collection(keyed: bool, line: int, events: Iterator[yaml.Event], anchors: dict[str, Node], depth: int) -> Node:
    _check_depth(depth, line)
    items: list[Node] = []
    size = 1
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        items.append(_node(event, events, anchors, depth))
        size += items[-1].size
        if size > MAX_CONFIG_VALUES:
            raise LineError(items[-1].line, f"more than {MAX_CONFIG_VALUES:,} values, with aliases written out")
    deepest = max((item.depth for item in items), default=0)
    return Node(_mapping(items) if keyed else items, line, size=size, depth=deepest + 1)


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


def _syntax_error(error: yaml.MarkedYAMLError) -> LineError:
    """In our own words, since PyYAML's quote the line, token and all."""
    said = f"{error.context} {error.problem}"
    hint = next((hint for sign, hint in _SYNTAX_HINTS.items() if re.search(sign, said)), "a value may need quotes")
    # Something left open is noticed only further down; the line to mend is where it began.
    left_open = re.search("simple key|quoted scalar|flow (mapping|sequence)", said)
    mark = (left_open and error.context_mark) or error.problem_mark
    return LineError(mark.line + 1 if mark else 1, f"this is not YAML: {hint}")
