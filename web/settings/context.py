"""What a settings page is made from, and the lists of things that most of them show."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from pydantic import BaseModel

from ...home.config import Config
from ...home.errors import KettleonError, SettingError
from ...home.phrases import capital
from ...home.spelling import same_word
from ..rendering import link
from .forms import Answers, Field, Fields, Form, find, put
from .installation import Installation, Inventory, Values

LONGEST_NAME = 60


class GoneError(KettleonError):
    """The entry was removed or renamed after the page was shown."""


class UnreachableError(KettleonError):
    """The page cannot be made without Home Assistant."""


@dataclass
class SettingsView:
    installation: Installation
    config: Config
    values: Values
    page: str
    key: str | None  # of the entry that is open; empty for a new one
    faulty: frozenset[str] = frozenset()  # sensors
    unreachable: str = ""  # why Home Assistant could not be asked

    @cached_property
    def found(self) -> Inventory | None:
        try:
            return self.installation.discover(self.config, self.values)
        except KettleonError as error:
            self.unreachable = str(error)
            return None

    def need_found(self) -> Inventory:
        if self.found is None:
            raise UnreachableError(self.unreachable)
        return self.found

    def resident_choices(self, nobody: str) -> dict[str, str]:
        return {"": nobody} | {key: self.config.resident_name(key) for key in self.config.residents}

    def room_choices(self, nowhere: str) -> dict[str, str]:
        return {"": nowhere} | {key: capital(self.config.room_name(key)) for key in self.config.rooms}

    def sensor_name(self, key: str) -> str:
        return capital(self.config.sensor_name(key))


class Row(NamedTuple):
    name: str
    summary: str = ""
    sensor: str | None = None  # whose live state stands beside it


@dataclass(frozen=True)
class Entries:
    """A section of the config that holds named things, such as the caregivers."""

    title: str
    intro: str
    noun: str
    keys: tuple[str, ...]
    model: type[BaseModel]
    row: Callable[[SettingsView, str], Row]
    fields: Callable[[SettingsView, Fields], Sequence[Field]]
    name_label: str | None = None  # for entries whose key is their name
    finish: Callable[[SettingsView, Values, Answers], object] = lambda ctx, values, changed: None
    removal: str = ""
    before_removal: Callable[[SettingsView, Values], object] = lambda ctx, values: None
    is_ordered: bool = False
    links: Mapping[str, str] = field(default_factory=dict)  # words, by page

    def of(self, config: Config) -> Mapping[str, BaseModel]:
        section: object = config
        for key in self.keys:
            section = getattr(section, key)
        assert isinstance(section, Mapping)
        return section

    def form(self, ctx: SettingsView) -> Form:
        key, entries = ctx.key or "", self.of(ctx.config)
        if key and key not in entries:
            raise GoneError
        fields = list(self.fields(ctx, Fields(entries[key] if key else self.model.model_construct(), *self.keys, key)))
        if self.name_label:
            fields.insert(0, Field("key", self.name_label, value=[key] if key else [], required=True))

        def finish(values: Values, changed: Answers) -> None:
            if not key:
                put(values, self.keys, {**find(values, self.keys), "": find(values, (*self.keys, ""))})
            self.finish(ctx, values, changed)
            if "key" in changed:
                self.rename(values, key, changed["key"][0])

        title = self.row(ctx, key).name if key else f"Add {self.noun}"
        removal = self.removal if key else None
        return Form(title, fields, finish=finish, back=link("settings", page=ctx.page), removal=removal)

    def rename(self, values: Values, old: str, new: str, blame: str = "key") -> None:
        """It keeps its place."""
        entries = find(values, self.keys)
        if same_word(new, others := [key for key in entries if key != old]) in others:
            raise SettingError(f"there is already {self.noun} called {new}", blame)
        if len(new) > LONGEST_NAME and self.keys != ("sensors",):
            raise SettingError(f"a name has at most {LONGEST_NAME} characters", blame)
        put(values, self.keys, {new if key == old else key: entry for key, entry in entries.items()})

    def remove(self, ctx: SettingsView, values: Values) -> None:
        if ctx.key not in find(values, self.keys):
            raise GoneError
        self.before_removal(ctx, values)
        del find(values, self.keys)[ctx.key]

    def move(self, values: Values, key: str, before: str) -> None:
        entries = find(values, self.keys)
        if key not in entries or before not in entries or key == before:
            raise GoneError
        order = [each for each in entries if each != key]
        order.insert(order.index(before), key)
        put(values, self.keys, {each: entries[each] for each in order})


def grouped(heading: str, *fields: Field) -> list[Field]:
    return [replace(each, group=heading) for each in fields]
