"""Writes a config that a person can read and go on with."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any

import yaml

from ...adapters.home_assistant.guesses import Guesses
from ...home.config import Home
from ...home.section import Section


def config_text(
    home: Home,
    database: str,
    home_assistant: Mapping[str, str],
    caregivers: Mapping[str, str],
    guesses: Guesses,
    duplicates: Mapping[str, str],
) -> str:
    left_out = {key: sensor for key, sensor in guesses.doubtful.items() if key not in {*home.sensors, *duplicates}}
    lines = [
        "# Written by `kettleon init`. Edit it freely: the service takes up a change, and `kettleon doctor` checks it.",
        _entry("timezone", home.timezone),
        _entry("database", database),
        _entry("home_assistant", dict(home_assistant)),
        "",
        "# The key stays in the database, so keep it; the name is what messages say.",
        *_section("residents", home.residents),
        _entry("pets", list(home.pets)) + "  # those that set off motion sensors",
        "",
        "# kind: bedroom, bathroom, kitchen, living, hall, office or other. `owner: KEY` if it is one person's.",
        *_section("rooms", home.rooms),
        "",
        "# kind: motion, door, pressure, item, appliance or presence. `object: exit` marks a door that leads outside.",
        "# An `owner` helps most in telling residents apart. `inverted: true` is for one that is off when in use, and",
        "# `threshold` is the reading above which an appliance is in use.",
        *_section("sensors", home.sensors, guesses.names),
        *["  # Left out. Movement outdoors would hide a still home, so add only what is indoors, or a resident's own:"]
        * bool(left_out),
        *(f"  # {line.strip()}" for line in list(_section("", left_out, guesses.names))[1:]),
        *["  # Left out, since one physical thing is one sensor:"] * bool(duplicates),
        *(f"  #   {key}, for which {kept} stands" for key, kept in sorted(duplicates.items())),
        "",
        "# Caregivers are told in this order until one answers. A channel is a notify service, a notify entity or an",
        "# Apprise URL; give someone an Apprise URL too, since only that works while Home Assistant is down.",
        *_notify(caregivers),
        "",
        "# storage: {keep_days: 730}  # by default nothing is ever deleted",
    ]
    return "\n".join(lines) + "\n"


def _section(title: str, entries: Mapping[str, Section], notes: Mapping[str, str] = {}) -> Iterator[str]:
    yield f"{title}:"
    for key, entry in entries.items():
        note = f"  # {_comment(notes[key])}" if key in notes else ""
        yield f"  {_entry(key, entry.model_dump(exclude_defaults=True))}{note}"


def _notify(caregivers: Mapping[str, str]) -> list[str]:
    entries = caregivers or {"daughter": "notify.mobile_app_daughter"}
    lines = [
        "notify:",
        "  caregivers:",
        *(f"    {_entry(key, {'channels': [channel]})}" for key, channel in entries.items()),
    ]
    return lines if caregivers else [f"# {line}" for line in lines]


def _entry(key: str, value: Any) -> str:
    """One line. YAML's own writer quotes whatever needs it."""
    text = yaml.safe_dump({key: value}, default_flow_style=True, allow_unicode=True, sort_keys=False, width=math.inf)
    return text.strip()[1:-1]


def _comment(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)
