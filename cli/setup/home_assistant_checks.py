"""The doctor's checks of Home Assistant: connection, clock, rights, entities, history and notifiers."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from ...adapters.home_assistant import check_in, queries
from ...adapters.home_assistant.client import Connection, HomeAssistant
from ...adapters.home_assistant.duplicates import find_duplicates
from ...adapters.home_assistant.offers import Reservation, find_offers
from ...adapters.home_assistant.states import value_of
from ...adapters.home_assistant.survey import Entity, list_entities
from ...daemon.trusted_clock import TOLERANCE
from ...home.check import Check
from ...home.clock import MINUTE
from ...home.config import Config
from ...home.errors import StoreError
from ...home.events import State
from ...home.roles import senses_hazards
from ...home.settings import CheckInSettings, HomeAssistantSettings
from ...home.spelling import suggestion
from ...rules.alerts.left_on import can_be_left_on
from ...rules.delivery.notifications import caregivers, route_to
from ...store.database import Store
from ...store.sensors import find_entities

ADMIN_ONLY = (
    "The token is not an administrator's, so there are no Kettleon entities or alert events in Home Assistant, an"
    " automation cannot raise an alert, the buttons on a phone's alert do nothing, and switches and locks are no"
    " sign of life. All else works."
)
PLAIN_TEXT_ONLY = (
    "is a notify entity, so its alerts have no buttons and cannot ring a silenced phone. For the companion app, name"
    " its notify.mobile_app_... service."
)
NOTICEABLE_SKEW = 5  # seconds


def examine_home_assistant(config: Config, settings: HomeAssistantSettings, database: Path) -> Iterator[Check]:
    with HomeAssistant(settings).connect() as connection:
        skew = abs((connection.greeted_at or time.time()) - time.time())
        about = connection.command("get_config")
        yield Check("ok", "connection", f"Home Assistant {about['version']} at {settings.url}.")
        if skew < NOTICEABLE_SKEW:
            yield Check("ok", "clock", "It agrees with Home Assistant's.")
        else:
            level = "FAILED" if skew > TOLERANCE else "warning"
            yield Check(level, "clock", f"It is {skew:,.0f} s from Home Assistant's; set both over the network.")
        if "timezone" not in config.model_fields_set:
            text = "No time zone is set, so Home Assistant is asked at each start."
            yield Check("warning", "zone", text, f"Add `timezone: {about['time_zone']}` to the config.")
        elif about["time_zone"] != config.timezone:
            yield Check("warning", "zone", f"It is {config.timezone}, but Home Assistant's is {about['time_zone']}.")
        is_admin = queries.is_admin(connection)
        yield Check("ok", "rights", "An administrator's token.") if is_admin else Check("warning", "rights", ADMIN_ONLY)
        entities = _present_names(config, database, queries.registry_ids(connection))
        states = {state["entity_id"]: state["state"] for state in connection.command("get_states")}
        yield from list(_sensors(entities, states)) or [Check("ok", "sensors", f"All {len(entities)} have a state.")]
        known = list_entities(connection)
        yield from _duplicates(config, known)
        yield from _hazards_left_out(config, known, entities)
        if "history" in about["components"]:
            yield _history(connection, [entity for entity in entities.values() if entity in states])
        else:
            yield Check("warning", "history", "Its `history` integration is off, so a break cannot be filled in.")
        yield from _channels(config, connection)
        if config.check_in:
            yield from _check_ins(config.check_in, connection)


def _check_ins(settings: CheckInSettings, connection: Connection) -> Iterator[Check]:
    states = check_in.read_states(connection)
    for entity in settings.entities:
        if problem := check_in.obstacle(entity, settings.tts, states):
            yield Check("FAILED", "check-ins", f"None can be played on {entity}: {problem}.")
        else:
            yield Check("ok", "check-ins", f"{entity} is ready.", "Try it with `kettleon alerts test-check-in`.")


def _channels(config: Config, connection: Connection) -> Iterator[Check]:
    services = [f"notify.{name}" for name in queries.notify_services(connection)]
    entities = queries.notify_entities(connection)
    for caregiver, channel in route_to(caregivers(config)):
        if not channel.startswith("notify.") or channel in services:
            continue
        theirs = f"{caregiver}'s {channel}"
        if channel not in entities:
            yield Check("FAILED", "alerts", f"{theirs} does not exist; {suggestion(channel, [*services, *entities])}")
        elif not entities[channel].available:
            yield Check("FAILED", "alerts", f"{theirs} is unavailable; check its integration in Home Assistant.")
        else:
            yield Check("warning", "alerts", f"{theirs} {PLAIN_TEXT_ONLY}")


def _present_names(config: Config, database: Path, registry: Mapping[str, str]) -> dict[str, str]:
    if os.access(database, os.R_OK):
        with suppress(StoreError), Store(database, "read") as store, store.reading() as connection:  # reported later
            return find_entities(connection, config.sensors, registry)
    return {sensor: sensor.lower() for sensor in config.sensors}


def _sensors(entities: Mapping[str, str], states: Mapping[str, str]) -> Iterator[Check]:
    for sensor, entity in entities.items():
        if entity not in states:
            hint = suggestion(entity, [name for name in states if name not in entities.values()])
            yield Check(
                "FAILED",
                "sensors",
                f"{sensor} is not in Home Assistant; {hint if hint.endswith('?') else 'mend or remove it.'}",
            )
            continue
        if entity != sensor.lower():
            yield Check("note", "sensors", f"{sensor} is now {entity}. Kettleon follows it under either name.")
        if states[entity] in ("unavailable", "unknown") and value_of(entity, states[entity])[0] == State.UNAVAILABLE:
            yield Check("warning", "sensors", f"{sensor} is {states[entity]}; check its battery and its link.")
        elif value_of(entity, states[entity])[0] == State.UNAVAILABLE:
            yield Check(
                "FAILED", "sensors", f"{sensor} says '{states[entity]}', which is neither on, off nor a number."
            )


def _hazards_left_out(config: Config, known: list[Entity], entities: Mapping[str, str]) -> Iterator[Check]:
    """Those that `init` would add. Any thermometer in a room will do for it, as will any reading of one device."""
    found = {
        offer.entity: offer.sensor for offer in find_offers(known, {}) if offer.doubt in (None, Reservation.DUPLICATE)
    }
    watched = set(entities.values())
    places = {entity.id: entity.area or (found.get(entity.id) and found[entity.id].room) for entity in known}
    measured = {places.get(entities[key]) for key, sensor in config.sensors.items() if sensor.kind == "temperature"}
    duplicates = find_duplicates(found, known)
    covered = watched | duplicates.keys() | {duplicates.get(entity) for entity in watched}
    for entity, sensor in found.items():
        is_hazard = senses_hazards(sensor) or can_be_left_on(sensor)
        if is_hazard and entity not in covered and not (sensor.kind == "temperature" and places[entity] in measured):
            entry = sensor.model_dump(exclude_defaults=True, exclude=None if sensor.room in config.rooms else {"room"})
            fields = ", ".join(f"{name}: {value}" for name, value in entry.items())
            yield Check(
                "warning", "hazards", f"{entity} is not watched.", f"Add under `sensors`: {entity}: {{{fields}}}"
            )
    for key, sensor in config.sensors.items():
        if (meant := found.get(entities[key])) and meant.kind == "alarm" and sensor.kind != "alarm":
            text = f"{key} looks like an alarm, but as `{sensor.kind}` it counts as a sign of life."
            yield Check("warning", "hazards", text, f"Give it `kind: alarm, object: {meant.object}`.")


def _duplicates(config: Config, known: list[Entity]) -> Iterator[Check]:
    duplicates = find_duplicates(config.sensors, known)
    for kept in sorted(set(duplicates.values())):
        others = ", ".join(sorted(key for key in duplicates if duplicates[key] == kept))
        text = f"Remove {others} from the sensors: {kept} stands for the same physical thing,"
        yield Check("warning", "sensors", f"{text} and counting it twice can delay an alert.")


def _history(connection: Connection, entities: list[str]) -> Check:
    now = time.time()
    recorded = {report.entity for report in queries.history(connection, entities, now - MINUTE, now + MINUTE)}
    if left_out := [entity for entity in entities if entity not in recorded]:
        return Check(
            "warning", "history", f"The recorder has nothing of {', '.join(left_out)}, so a break cannot be filled in."
        )
    return Check("ok", "history", "The recorder keeps every sensor.")
