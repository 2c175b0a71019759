"""Writes a home's first config from what its Home Assistant knows."""

from __future__ import annotations

import os
from pathlib import Path

import typer

from ...adapters.home_assistant.client import HomeAssistant
from ...adapters.home_assistant.duplicates import find_duplicates
from ...adapters.home_assistant.guesses import guess
from ...adapters.home_assistant.survey import survey
from ...adapters.home_assistant.tokens import HOW_TO_GET_ONE, checked_token, find_token, is_supervisor
from ...home.errors import ConfigError, InputError
from ...home.service_settings import HomeAssistantSettings, plain_address
from ..private_file import check_destination, write_private
from ..terminal import printable
from .blind_spots import blind_spots
from .config_text import config_text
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
