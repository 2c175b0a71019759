"""Turns the YAML tree into the values that the config's annotations ask for, forgiving what has only one meaning."""

from __future__ import annotations

import os.path
import re
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from ...home.config import Config
from ...home.spelling import same_word, suggestion
from .yaml_tree import Keys, LineError, Node, shown


class Shaper:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.lines: dict[Keys, int] = {}

    def shape(self, node: Node, annotation: Any, keys: Keys = ()) -> Any:
        self.lines[keys] = node.line
        options = _options(annotation)
        section = next((option for option in options if _is(option, BaseModel)), None)
        mapping = next((option for option in options if _is(option, Mapping)), None)
        listing = next((option for option in options if _is(option, (Sequence, Set)) and option is not str), None)
        scalars = [option for option in options if option not in (section, mapping, listing, NoneType)]
        value = node.value

        if value is None:
            return {} if section and NoneType not in options else None
        if isinstance(value, str) and scalars:
            return self._scalar(value.strip(), node, scalars, keys)
        if isinstance(value, dict) and section:
            return self._section(value, section, keys)
        if isinstance(value, dict) and (mapping or Any in options):
            key_type, value_type = get_args(mapping) or (str, Any)
            names = {same_word(key, _choices(_options(key_type))): item for key, item in value.items()}
            return {key: self.shape(item, value_type, (*keys, key)) for key, item in names.items()}
        if listing or Any in options:
            item_type = (get_args(listing) or (Any,))[0]
            items = value if isinstance(value, list) else [node]
            return [self.shape(item, item_type, (*keys, number)) for number, item in enumerate(items)]
        if mapping and isinstance(value, list) and all(isinstance(item.value, str) for item in value):
            bare = {str(item.value): item._replace(value=None) for item in value}  # as in `residents: [mum, dad]`
            return self.shape(node._replace(value=bare), annotation, keys)
        if section:
            raise _error(node, keys, f"needs keys and values, such as `{next(iter(section.model_fields))}: ...`")
        raise _error(node, keys, "needs `name: ...` entries, with no dashes" if mapping else "needs a single value")

    def _section(self, entries: dict[str, Node], section: type[BaseModel], keys: Keys) -> dict[str, Any]:
        fields = {field.alias or name: field for name, field in section.model_fields.items()}
        values: dict[str, Any] = {}
        for written, node in entries.items():
            key = same_word(written, fields)
            if key not in fields:
                raise _error(node, keys, f"unknown key '{shown(key.partition(':')[0])}'; {_fix_for(key, fields)}")
            if (*keys, key) in self.lines:
                raise _error(node, (*keys, key), f"is already on line {self.lines[*keys, key]}; keep one")
            value = self.shape(node, fields[key].annotation, (*keys, key))
            if node.value is not None:
                values[key] = value
            elif NoneType in _options(fields[key].annotation):
                values[key] = None
        return values

    def _scalar(self, text: str, node: Node, options: list[Any], keys: Keys) -> Any:
        choices = _choices(options)
        if (choice := same_word(text, choices)) in choices:
            return choices[choice]
        if all(_choices([option]) for option in options):
            raise _error(node, keys, f"'{shown(text)}' is not known; {suggestion(text, choices)}")
        if any(_is(option, Path) for option in options):
            return self._folder / os.path.expanduser(text)  # noqa: PTH111 (Path.expanduser raises for an unknown user)
        if not node.quoted and (Any in options or len(options) > 1):
            return _as_written(text)
        return text


def _fix_for(key: str, fields: Collection[str]) -> str:
    if ":" in key:
        return "put a space after the colon"
    if places := " or ".join(dict.fromkeys(_places_of(key, Config, "at the top level"))):
        return f"it belongs {places}, so check its indentation"
    return suggestion(key, fields)


def _places_of(key: str, annotation: Any, place: str) -> Iterator[str]:
    """Where in a config this key is known."""
    if _is(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield from [place] if name == key else _places_of(key, field.annotation, f"under `{name}`")
    for part in get_args(annotation):
        yield from _places_of(key, part, place)


def _as_written(text: str) -> str | bool | int | float:
    """Where the field takes several types, what is plainly a number or a truth value is one."""
    if re.fullmatch(r"-?(0|[1-9]\d{0,17})(\.\d+)?", text):
        return float(text) if "." in text else int(text)
    return {"true": True, "false": False}.get(text.lower(), text)


def _options(annotation: Any) -> list[Any]:
    origin = get_origin(annotation)
    if origin is Annotated:
        return _options(get_args(annotation)[0])
    if origin in (Union, UnionType):
        return [option for member in get_args(annotation) for option in _options(member)]
    return [annotation]


def _choices(options: list[Any]) -> dict[str, Any]:
    literals = [value for option in options if get_origin(option) is Literal for value in get_args(option)]
    members = [member.value for option in options if _is(option, Enum) for member in option]
    return {str(value): value for value in literals + members}


def _is(annotation: Any, base: Any) -> bool:
    kind = get_origin(annotation) or annotation
    return isinstance(kind, type) and issubclass(kind, base)


def _error(node: Node, keys: Keys, message: str) -> LineError:
    return LineError(node.line, message, keys)
