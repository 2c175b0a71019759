"""Writes a home's config from what its Home Assistant knows, or adds what is new to the config that there is."""

from __future__ import annotations

import math
import os
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import typer
import yaml

from ...adapters.config_file.edit import ConfigFile, previous_copy
from ...adapters.config_template import TEMPLATE, usual_database
from ...adapters.home_assistant import queries
from ...adapters.home_assistant.client import HomeAssistant
from ...adapters.home_assistant.offers import Reservation
from ...adapters.home_assistant.survey import survey
from ...adapters.home_assistant.tokens import HOW_TO_GET_ONE, checked_token, find_token, is_supervisor
from ...adapters.private_file import check_destination, replacing, write_private
from ...adapters.settled_sensors import read_settled, write_settled
from ...home.config import Config
from ...home.errors import ConfigError, InputError
from ...home.settings import USUAL_URL, HomeAssistantSettings, plain_address
from ...home.spelling import listed
from ...store.database import Store
from ...store.sensors import find_entities, sensor_keys
from ..terminal import printable
from .blind_spots import blind_spots
from .home_assistant_checks import ADMIN_ONLY
from .interview import InitOptions, Interview

_AFRESH = "add --force to start afresh, which keeps a copy"


def initialise(
    out: Path, url: str | None, token_file: Path | None, database: Path | None, given: InitOptions, force: bool
) -> None:
    check_destination(out, "config", force=True, inputs=(token_file, database))
    if not os.access(out.parent, os.W_OK):
        raise InputError(f"cannot write in {out.parent}; name another place with --out")
    earlier = _to_add_to(out, database) if out.exists() and out.stat().st_size and not force else None
    config, values = (earlier.config, earlier.values()) if earlier else (Config(), {})
    settings = _way_to_reach(config.home_assistant, url, token_file, given.ask)
    token = _token(settings, given.ask)
    keeps_token = not (config.home_assistant or token_file or is_supervisor(settings.url))
    new_token_file = out.with_suffix(".token") if keeps_token else None
    if new_token_file and not _holds(new_token_file, token):
        check_destination(new_token_file, "token", force, inputs=(out, database))
    with HomeAssistant(settings, token).connect() as connection:
        found, registry = survey(connection), queries.registry_ids(connection)

    token_path = str(token_file.absolute()) if token_file else new_token_file and new_token_file.name
    defaults = {
        "timezone": found.time_zone,
        "database": str(database.absolute()) if database else usual_database(out),
        "home_assistant": {"url": settings.url} | ({"token_file": token_path} if token_path else {}),
    }
    values |= {key: value for key, value in defaults.items() if not values.get(key)}
    taken, renamed = _past_sensors(out, config, registry) if earlier else (set(), {})
    interview = Interview(found, values, given)
    interview.hold(taken, renamed)

    if new_token_file:
        write_private(new_token_file, [token, "\n"])
    if not earlier:
        config = _write_afresh(out, values, interview)
        print(f"\nWrote {out}, for {', '.join(printable(config.resident_name(key)) for key in config.residents)}.")
    elif values == earlier.values():
        print(f"\nThere is nothing to add to {out}.")
    else:
        config = earlier.save(values)
        added = listed(interview.added) or "no sensors"
        print(f"\nAdded {added} to {out}, and kept the rest. The last one is {previous_copy(out)}.")
    write_settled(out, [*taken, *config.sensors])

    notes = [*blind_spots(config), *[ADMIN_ONLY] * (not found.is_admin), *_notes(interview, config, not earlier)]
    print("\nWhat this set-up cannot do:", *(f"- {printable(note)}" for note in notes), sep="\n")
    print("- Kettleon detects no falls and is not a medical device.")
    print(f"\nRead the config over, then: kettleon doctor --config {out}, and kettleon run --config {out}")


def _to_add_to(out: Path, database: Path | None) -> ConfigFile:
    try:
        file = ConfigFile(out)
    except ConfigError as error:
        raise InputError(f"{error}. Mend it, name another file with --out, or {_AFRESH}") from error
    if database and file.config.database and database.resolve() != file.config.database.resolve():
        raise InputError(f"{out} has the database {file.config.database}; change it there, or {_AFRESH}")
    return file


def _way_to_reach(
    known: HomeAssistantSettings | None, url: str | None, token_file: Path | None, ask: bool
) -> HomeAssistantSettings:
    if not known:
        return HomeAssistantSettings(url=_address(url, ask), token_file=token_file)
    if url and _address(url, ask) != known.url:  # it may be another home's, and must not be sent this one's token
        raise InputError(f"the config is for {known.url}; change it there, name another file with --out, or {_AFRESH}")
    return known.model_copy(update={"token_file": token_file or known.token_file})


def _past_sensors(out: Path, config: Config, registry: Mapping[str, str]) -> tuple[set[str], dict[str, str]]:
    """Those that the config has ever had, and the present entity id of those that it has."""
    taken = read_settled(out)
    if not (config.database and os.access(config.database, os.R_OK)):
        return taken, {}
    with Store(config.database, "read") as store, store.reading() as connection:
        taken.update(sensor_keys(connection).values())
        taken.update(find_entities(connection, taken, registry).values())
        return taken, find_entities(connection, config.sensors, registry)


def _write_afresh(out: Path, values: Mapping[str, Any], interview: Interview) -> Config:
    remarks = "".join(f"  # {line}\n" for line in _left_out(interview))
    # A key with no value becomes a comment, so that a script can append its own.
    template = re.sub(r"(?m)^(\w+):", lambda key: key[0] if key[1] in values else f"# {key[0]}", TEMPLATE)
    with replacing(out) as draft:
        config = ConfigFile(draft, template.replace("\nsensors:\n", f"\nsensors:\n{remarks}")).save(dict(values))
        if out.exists() and (about := out.stat()).st_size:
            with suppress(PermissionError):
                os.chown(draft, about.st_uid, about.st_gid)  # or root would lock the service out
            print(f"\nThe config that was there is now {_keep_copy(out)}.")
    return config


def _keep_copy(path: Path) -> Path:
    """Under a name of its own, since the copy of the last config lasts only until the next change."""
    stem = f"{path.name}.{time.strftime('%Y-%m-%d')}"
    copy = next(each for number in count(1) if not (each := path.with_name(f"{stem}.{number}")).exists())
    with replacing(copy) as draft:
        draft.touch(mode=0o600)
        draft.write_bytes(path.read_bytes())
    return copy


def _left_out(interview: Interview) -> Iterator[str]:
    for doubt in Reservation:
        offers = [offer for offer in interview.left_out if offer.doubt is doubt]
        yield from [f"Left out. {doubt.value}"] * bool(offers)
        yield from (_entry(offer.entity, offer.entry) for offer in offers)
    yield from ["Left out, since one physical thing is one sensor:"] * bool(interview.duplicates)
    yield from (f"  {key}, for which {kept} stands" for key, kept in sorted(interview.duplicates.items()))


def _notes(interview: Interview, config: Config, is_new: bool) -> Iterator[str]:
    if interview.unknown_rooms:
        yield f"It is not known what kind of room these are, so set their `kind`: {listed(interview.unknown_rooms)}."
    if is_new and interview.left_out:
        yield f"{len(interview.left_out)} more may be of use, and are comments under `sensors`."
    for doubt in () if is_new else Reservation:
        if keys := [offer.entity for offer in interview.left_out if offer.doubt is doubt]:
            yield f"Left out: {listed(keys)}. {doubt.value}"
    if not config.notify.caregivers:
        yield "Nobody is named to be told, so alerts show only in Home Assistant and on the page."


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


def _entry(key: str, value: Any) -> str:
    """One line. YAML's own writer quotes whatever needs it."""
    text = yaml.safe_dump({key: value}, default_flow_style=True, allow_unicode=True, sort_keys=False, width=math.inf)
    return text.strip()[1:-1]
