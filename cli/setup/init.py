"""Writes a home's first config from what its Home Assistant knows, as text that a person can go on with."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import typer
import yaml

from ...adapters.home_assistant.client import HomeAssistant
from ...adapters.home_assistant.duplicates import find_duplicates
from ...adapters.home_assistant.guesses import Guesses, guess
from ...adapters.home_assistant.survey import survey
from ...adapters.home_assistant.tokens import HOW_TO_GET_ONE, checked_token, find_token, is_supervisor
from ...adapters.private_file import check_destination, write_private
from ...home.config import Home
from ...home.errors import ConfigError, InputError
from ...home.settings import HomeAssistantSettings, Section, plain_address
from ..terminal import printable
from .blind_spots import blind_spots
from .home_assistant_checks import ADMIN_ONLY
from .interview import InitOptions, Interview

USUAL_URL = "http://homeassistant.local:8123"


def initialise(
    out: Path, url: str | None, token_file: Path | None, database: Path | None, given: InitOptions, force: bool
) -> None:
    check_destination(out, "config", force, inputs=(token_file, database))
    if not os.access(out.parent, os.W_OK):
        raise InputError(f"cannot write in {out.parent}; name another place with --out")
    settings = HomeAssistantSettings(url=_address(url, given.ask), token_file=token_file)
    token = _token(settings, given.ask)
    new_token_file = None if token_file or is_supervisor(settings.url) else out.with_suffix(".token")
    if new_token_file and not _holds(new_token_file, token):
        check_destination(new_token_file, "token", force, inputs=(out, database))
    with HomeAssistant(settings, token).connect() as connection:
        found = survey(connection)
    guesses = guess(found.entities)
    distinct = guesses.sensors.keys() - find_duplicates(guesses.sensors, found.entities).keys()
    print(f"Found {len(distinct)} sensors in {len(guesses.rooms)} rooms.")
    interview = Interview(found, guesses, given)
    home, caregivers = interview.home(), interview.caregivers()
    home = home.model_copy(update={"check_in": interview.check_in()})

    reach = {"url": settings.url}
    if token_file:
        reach["token_file"] = str(token_file.absolute())
    elif new_token_file:
        reach["token_file"] = new_token_file.name
        write_private(new_token_file, [token, "\n"])
    stored_in = str(database.absolute()) if database else f"{out.stem.replace('config', 'home')}.db"
    write_private(out, [config_text(home, stored_in, reach, caregivers, guesses, interview.duplicates)])

    notes = [*blind_spots(home), *[ADMIN_ONLY] * (not found.is_admin)]
    if left_out := guesses.doubtful.keys() - {*home.sensors, *interview.duplicates}:
        notes.append(f"{len(left_out)} more may be of use, and are comments under `sensors`.")
    if not caregivers:
        notes.append("Nobody is named to be told, so alerts show only in Home Assistant and on the page.")
    print(f"\nWrote {out}, for {', '.join(printable(home.resident_name(key)) for key in home.residents)}.")
    print("\nWhat this set-up cannot do:", *(f"- {printable(note)}" for note in notes), sep="\n")
    print("- Kettleon detects no falls and is not a medical device.")
    print(f"\nRead the config over, then: kettleon doctor --config {out}, and kettleon run --config {out}")


def _holds(path: Path, token: str) -> bool:
    return os.access(path, os.R_OK) and path.is_file() and path.read_bytes().strip() == token.encode()


def _address(url: str | None, ask: bool) -> str:
    if not url and not ask:
        raise InputError(f"give Home Assistant's address with --url, such as {USUAL_URL}")
    try:
        return plain_address(url or typer.prompt("Home Assistant's address", default=USUAL_URL))
    except ValueError as error:
        raise InputError(f"that address will not do: {error}") from error


def _token(settings: HomeAssistantSettings, ask: bool) -> str:
    try:
        return find_token(settings)
    except ConfigError as error:
        if settings.token_file:
            raise
        if not ask:
            raise InputError(f"give the token with --token-file or $KETTLEON_TOKEN; {HOW_TO_GET_ONE}") from error
    print(f"Kettleon needs a token: {HOW_TO_GET_ONE}.")
    return checked_token(typer.prompt("Paste it here; it is not shown", hide_input=True), "the answer")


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
        "# name: Elm Road  # the home, in the title of every message",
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
        "# kind: motion, door, pressure, item, appliance, presence or vacuum. `object: exit` marks an outer door.",
        "# An `owner` helps most in telling residents apart. `inverted: true` is for one that is off when in use, and",
        "# `threshold` is the reading above which an appliance is in use. The other kinds are `temperature`, and",
        "# `alarm` with the object sos, fall, smoke, co, gas or leak.",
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
        "# Asking for a sign of life before alarming. Tell the residents, then try `kettleon alerts test-check-in`.",
        _entry("check_in", home.check_in.model_dump(mode="json", exclude_defaults=True))
        if home.check_in
        else "# check_in: {speakers: [media_player.kitchen], lights: [light.lounge]}",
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
