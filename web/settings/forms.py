"""Forms over the config. Only the fields that someone changed are written, so two people's edits do not collide.

Each field is sent with the value that it was shown with. Every value is a list of texts, as a browser sends it.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import time
from itertools import groupby
from typing import Literal

from pydantic import BaseModel
from starlette.datastructures import ImmutableMultiDict

from ...home.errors import KettleonError, SettingError
from ...home.phrases import capital, listed
from ...home.spelling import is_printable
from .installation import Values

Widget = Literal["text", "number", "time", "secret", "words", "select", "tick", "ticks"]
Answers = Mapping[str, list[str]]  # by the field's name

LONGEST_VALUE = 4096
TICKED = ["true"]


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    widget: Widget = "text"
    value: list[str] = field(default_factory=list)  # as the config has it
    keys: tuple[str, ...] = ()  # where the config has it; with none, the form's `finish` writes it
    choices: Mapping[str, str] = field(default_factory=dict)  # a select may be left empty if "" is among them
    hint: str = ""
    required: bool = False
    suggested: list[str] | None = None  # shown in place of an empty value
    sensor: str | None = None  # whose live state stands beside it
    group: str = ""

    @property
    def was(self) -> str:
        return json.dumps(self.value)


@dataclass
class Form:
    title: str
    fields: Sequence[Field]
    intro: str = ""
    finish: Callable[[Values, Answers], str | None] = lambda values, changed: None  # may give a token to save
    back: str = "settings"
    removal: str | None = None  # what removing this entry would do; None if it cannot be removed
    folded: str | None = None  # a group that starts closed
    typed: dict[str, list[str]] = field(default_factory=dict)
    errors: dict[str, str] = field(default_factory=dict)  # by field, and under "" for the whole form

    @property
    def groups(self) -> list[tuple[str, list[Field]]]:
        return [(heading, list(fields)) for heading, fields in groupby(self.fields, lambda each: each.group)]

    def shown(self, each: Field) -> list[str]:
        return self.typed.get(each.name, each.value or each.suggested or [])

    def changes(self, sent: ImmutableMultiDict[str, str]) -> Answers:
        """What this person changed. `errors` then says what is wrong with it, if anything."""
        changed = {}
        for each in self.fields:
            if (was := sent.get(f"was {each.name}")) is None:  # the field is newer than the sender's page
                continue
            typed = _typed(each, sent.getlist(each.name))
            if each.required and not typed:
                self.errors[each.name] = _MISSING.get(each.widget, "Fill this in.")
            if each.suggested:  # or what was cleared would be suggested again
                self.typed[each.name] = typed
            if json.dumps(typed) == was or typed == each.value:
                continue
            changed[each.name] = self.typed[each.name] = typed
            if each.was != was:
                self.errors[each.name] = (
                    f"Someone changed this meanwhile, to {_in_words(each)}. Save again to replace that with yours."
                )
            elif not all(is_printable(text) and len(text) <= LONGEST_VALUE for text in typed):
                self.errors[each.name] = "This is too long, or has a character that cannot be shown."
        return changed

    def write(self, values: Values, changed: Answers) -> str | None:
        for each in self.fields:
            if each.keys and each.name in changed:
                typed = changed[each.name]
                put(values, each.keys, typed if each.widget in ("words", "ticks") else next(iter(typed), None))
        return self.finish(values, changed)

    def refuse(self, error: KettleonError) -> None:
        """Puts the error beside the field that it is about, in the form's own words."""
        problem, keys = (error.problem, error.keys) if isinstance(error, SettingError) else (str(error), ())
        labels = {each.name: each.label for each in self.fields}
        by_keys = [each.name for each in self.fields if each.keys and keys[: len(each.keys)] == each.keys]
        named = [
            name for name in (*reversed(by_keys), *reversed(keys), *re.findall(r"`(\w+)", problem)) if name in labels
        ]
        problem = re.sub(r"`(.*?)`", lambda word: f"“{labels.get(word[1], word[1])}”", problem)
        problem = re.sub(r"^(?=(should|must|is|needs) )", "this ", problem)
        self.errors[str(named[0]) if named else ""] = capital(problem) + "." * (not problem.endswith(("?", ".")))


_MISSING = {"ticks": "Choose at least one.", "select": "Choose one."}


class Fields:
    """Makes the fields for one section of the config, which lies at `keys`."""

    def __init__(self, section: BaseModel | None, *keys: str) -> None:
        self._section, self._keys = section, keys

    def __call__(self, name: str, label: str, widget: Widget = "text", **details: object) -> Field:
        value = _as_texts(getattr(self._section, name, None))
        made = replace(Field(name, label, widget, value, (*self._keys, name)), **details)
        return replace(made, choices={**made.choices, **{text: text for text in value if text not in made.choices}})

    def secret(self, name: str, label: str, hint: str) -> list[Field]:
        """The page says only whether one is set."""
        keys = (*self._keys, name)
        if getattr(self._section, name, None) is None:
            return [Field(name, label, "secret", keys=keys, hint=hint)]
        hint = f"One is set, and is not shown again. Type another to replace it. {hint}"
        return [
            Field(f"keep {name}", f"Use the {label[0].lower()}{label[1:]}", "tick", TICKED, keys),
            Field(name, label, "secret", keys=keys, hint=hint),
        ]


def put(values: Values, keys: Sequence[str], value: object) -> None:
    """An empty value removes the key, which leaves its default."""
    *path, last = keys
    if value:
        for key in path:
            values[key] = values.get(key) or {}
            values = values[key]
        values[last] = value
    else:
        find(values, path).pop(last, None)


def find(values: Values, keys: Sequence[str]) -> Values:
    for key in keys:
        values = values.get(key) or {}
    return values


def _typed(each: Field, sent: list[str]) -> list[str]:
    parts = [part for text in sent for part in text.split(",")] if each.widget == "words" else sent
    texts = list(dict.fromkeys(filter(None, (" ".join(part.split()) for part in parts))))
    if each.widget == "ticks":  # in the config's order, which for channels is the order of trying
        return [text for text in each.value if text in texts] + [text for text in texts if text not in each.value]
    return texts if each.widget == "words" else texts[:1]


def _as_texts(value: object) -> list[str]:
    match value:
        case None | False:
            return []
        case True:
            return TICKED
        case tuple():
            return [text for each in value for text in _as_texts(each)]
        case time():
            return [f"{value:%H:%M}"]
        case float():
            return [repr(value).removesuffix(".0")]
        case _:
            return [" ".join(", ".join(str(value).splitlines()).split())]


def _in_words(each: Field) -> str:
    if each.widget == "tick":
        return "ticked" if each.value else "not ticked"
    return listed([f"“{each.choices.get(text, text)}”" for text in each.value]) or "nothing"
