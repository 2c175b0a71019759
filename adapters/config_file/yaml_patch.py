"""Rewrites only those entries of a YAML text whose values have changed, so that comments and layout stay."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from ruamel.yaml import nodes

from ...home.spelling import same_word
from .yaml_tree import NULLS, Alias, compose

Values = Mapping[str, Any]

_INDENT = 2
_NEEDS_NO_QUOTES = re.compile(r"[\w/]([\w ./'()-]*[\w./')])?")


def write_yaml(values: Values) -> str:
    return "\n".join(f"{_entry(key, value, 0)}\n" for key, value in values.items())


def patch_yaml(text: str, old: Values, new: Values, keep_aliases: bool) -> str:
    """`old` is what the text, which ends in a newline, now says. An alias that is not kept is written out."""
    root = next((node for node in compose(text) if isinstance(node, nodes.MappingNode)), None)
    if root is None:
        return "\n".join(filter(None, (text, write_yaml(new))))
    if not _can_patch(root, old):
        start, end = root.start_mark.index, _end(text, root)
        return text[:start] + _comments(text, root, start, "") + write_yaml(new) + text[end:].removeprefix("\n")
    return _patched(text, 0, root, old, new, keep_aliases) + text[_line_end(text, _end(text, root)) :]


def _can_patch(node: nodes.Node, old: object) -> bool:
    """It has a line for each entry: it is not in braces, an alias, or merged from elsewhere."""
    is_block = isinstance(node, nodes.MappingNode) and not node.flow_style and isinstance(old, Mapping)
    return is_block and all(isinstance(key, nodes.ScalarNode) and key.value != "<<" for key, _ in node.value)


def _patched(text: str, position: int, mapping: nodes.Node, old: Values, new: Values, keep_aliases: bool) -> str:
    """From `position` to the end of the mapping's last line. An entry moves with the comments above it."""
    column, chunks, orphaned = mapping.value[0][0].start_mark.column, {}, ""
    for key_node, node in mapping.value:
        key, start = same_word(key_node.value.strip(), old), key_node.start_mark.index
        end = _end(text, node) if _is_written(node) else text.index(":", key_node.end_mark.index) + 1
        above, line_end = text[position : start - column], _line_end(text, end)
        position = line_end
        may_stay = keep_aliases or not any(isinstance(leaf, Alias) for leaf in _leaves(node))
        if may_stay and repr(old.get(key, ...)) == repr(new.get(key, ...)):  # `repr` minds the order
            own = text[start - column : line_end]
        elif key not in new:
            orphaned += above
            continue
        elif isinstance(new[key], Mapping) and new[key] and _can_patch(node, old.get(key)):
            below = _line_end(text, start)
            own = text[start - column : below] + _patched(text, below, node, old[key], new[key], keep_aliases)
        else:
            first, *others = _entry(key, new[key], column).split("\n")
            comments = _comments(text, node, key_node.end_mark.index, " " * column)
            own = comments + first + text[end:line_end] + "".join(f"{o}\n" for o in others)
        chunks[key], orphaned = orphaned + above + own, ""
    unset = [key for key in chunks if key not in old]  # written with no value; these stay where they are
    in_order, apart = (key for key in new if key not in unset), "" if column else "\n"
    keys = [key if key in unset else next(in_order) for key in chunks] + list(in_order)
    return "".join(chunks.get(key) or f"{apart}{_entry(key, new[key], column)}\n" for key in keys) + orphaned


def _is_written(node: nodes.Node) -> bool:
    return not (isinstance(node, nodes.ScalarNode) and node.value == "" and node.style is None)


def _leaves(node: nodes.Node) -> Iterator[nodes.Node]:
    if not isinstance(node, nodes.CollectionNode):
        yield from [node] if _is_written(node) else []
        return
    for child in chain(*node.value) if isinstance(node, nodes.MappingNode) else node.value:
        yield from _leaves(child)


def _end(text: str, node: nodes.Node) -> int:
    """The library's end of a block lies beyond the comments that follow it."""
    while isinstance(node, nodes.CollectionNode) and not node.flow_style:
        children = node.value[-1] if isinstance(node, nodes.MappingNode) else node.value
        node = next(filter(_is_written, reversed(children)), children[-1])
    return len(text[: node.end_mark.index].rstrip())


def _line_end(text: str, index: int) -> int:
    return text.index("\n", index) + 1


def _comments(text: str, node: nodes.Node, position: int, indent: str) -> str:
    """Those from `position` to the end of a value that is written anew, as lines to stand above it."""
    gaps = []
    for leaf in _leaves(node):
        start = leaf.start_mark.index
        has_heading = isinstance(leaf, nodes.ScalarNode) and leaf.style in ("|", ">")
        gaps.append(text[position : _line_end(text, start) if has_heading else start])
        position = leaf.end_mark.index
    gaps += [text[position : _end(text, node)]] if _is_written(node) else []
    return "".join(f"{indent}{comment}\n" for gap in gaps for comment in re.findall("#.*", gap))


def _entry(key: str, value: Any, column: int) -> str:
    """A line for each key of a section and for each thing in a list of things; one line for a thing."""
    head = f"{' ' * column}{_inline(key)}:"
    if isinstance(value, Mapping) and value and (not column or any(isinstance(v, Mapping) for v in value.values())):
        return "\n".join([head, *(_entry(name, each, column + _INDENT) for name, each in value.items())])
    return f"{head} {_inline(value)}"


def _inline(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{_inline(key)}: {_inline(each)}' for key, each in value.items())}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    if value is None or isinstance(value, int | float):
        return json.dumps(value)
    text = str(value)
    return text if _NEEDS_NO_QUOTES.fullmatch(text) and text not in NULLS else json.dumps(text, ensure_ascii=False)
