"""From a file to a validated Config."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ...home.config import REFERENCES, Config, MismatchError
from ...home.errors import ConfigError
from ...home.limits import MAX_CONFIG_BYTES
from ...home.spelling import same_word
from .shape import Shaper
from .yaml_tree import Keys, LineError, parse_yaml, shown

Model = TypeVar("Model", bound=BaseModel)

_WORDING = {
    "missing": "is missing; add it",
    "bool_parsing": "write true or false",
    "int_parsing": "write a whole number, with no unit",
    "float_parsing": "write a number such as 2.5, with no unit",
    "time_parsing": "write a time such as 07:30",
    "string_type": "is empty; write a value or remove it",
}


def load_config(path: Path) -> Config:
    """Paths in the file are relative to its folder."""
    with naming_the_line(path):
        values, config = interpret(read_text(path), path)
    if values is None:
        advice = "remove it to set up in a browser, or `kettleon init` writes a config"
        raise ConfigError(f"{path} is empty", at_terminal=advice)
    return config


def load_as(path: Path, model: type[Model]) -> Model:
    """A config of another kind than a home's, under the same rules."""
    with naming_the_line(path):
        shaper = Shaper(path.absolute().parent)
        return _validate(shaper.shape(parse_yaml(read_text(path)), model), shaper.lines, model)


def interpret(text: str, path: Path) -> tuple[dict[str, Any] | None, Config]:
    """The values that the text gives, with every key in its proper spelling, and the config that they make."""
    tree = parse_yaml(text)
    if tree.value is None:
        return None, Config()
    if not isinstance(tree.value, dict):
        raise LineError(tree.line, "this is not a config, which has keys such as `timezone: Europe/London`")
    shaper = Shaper(path.absolute().parent)
    values = _respelt(shaper.shape(tree, Config))
    return values, _validate(values, shaper.lines, Config)


@contextmanager
def naming_the_line(path: Path) -> Iterator[None]:
    try:
        yield
    except LineError as error:
        raise ConfigError(f"{path}, line {error.line}: {error}") from None


def named_database(path: Path) -> Path | None:
    """Reads only the line with the key `database`, so that a mistake elsewhere in the file does not matter."""
    try:
        line = re.search(r"^\ufeff?database *:.*", read_text(path), re.MULTILINE)
        return line and Shaper(path.absolute().parent).shape(parse_yaml(line[0]), Config).get("database")
    except LineError:
        return None


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_CONFIG_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"cannot read the config {path}: {error.strerror}") from None
    if len(content) > MAX_CONFIG_BYTES:
        raise ConfigError(
            f"{path} is over {MAX_CONFIG_BYTES // 1024} kB, the limit for a config; is it the right file?"
        )
    try:
        return content.decode().replace("\N{NO-BREAK SPACE}", " ")  # they come with text copied from a web page
    except UnicodeDecodeError as error:
        raise LineError(content.count(b"\n", 0, error.start) + 1, "this is not UTF-8 text; save it as UTF-8") from None


def _respelt(values: dict[str, Any]) -> dict[str, Any]:
    """Lets `room: Kitchen` refer to the room `kitchen`."""
    for section, field, target in REFERENCES:
        for entry in values.get(section, {}).values():
            if entry.get(field):
                entry[field] = same_word(entry[field], values.get(target, {}))
    return values


def _validate(values: dict[str, Any], lines: dict[Keys, int], model: type[Model]) -> Model:
    try:
        return model.model_validate(values)
    except ValidationError as errors:
        first = errors.errors(include_input=False)[0]
    cause = first.get("ctx", {}).get("error")
    keys: Keys = ()
    for key in (*first["loc"], *(cause.keys if isinstance(cause, MismatchError) else ())):
        if (*keys, key) in lines:  # pydantic also puts the names of a union's members here
            keys += (key,)
    named = (*keys, first["loc"][-1]) if first["type"] == "missing" and keys != first["loc"] else keys
    message = _WORDING.get(first["type"], first["msg"].removeprefix("Value error, ").removeprefix("Input "))
    message = re.sub(r"'(.*?)'", lambda quoted: f"'{shown(quoted[1])}'", message)  # a library's may quote the value
    raise LineError(lines[keys], message, named)
