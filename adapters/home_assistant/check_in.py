"""Plays a check-in on a home's speakers and lights.

Home Assistant reports success for an entity that is missing or unavailable, so each one's state is read first.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor

from ...home.errors import KettleonError
from ...home.messages import DeliveryError
from ...home.settings import CheckInSettings
from .client import Connection, HomeAssistant, Message

BLINKS, BLINK_SECONDS = 3, 1.0
_PLAY_MEDIA, _ANNOUNCE = 512, 1  # MediaPlayerEntityFeature.PLAY_MEDIA, AssistSatelliteEntityFeature.ANNOUNCE
_NEEDED_FEATURE = {"media_player": _PLAY_MEDIA, "assist_satellite": _ANNOUNCE, "light": 0}

States = Mapping[str, Message]


def play(
    home_assistant: HomeAssistant, settings: CheckInSettings, words: str, sleep: Callable[[float], object] = time.sleep
) -> dict[str, str | None]:
    """On all of them at once. Gives each one's error, or None where it was played."""
    with home_assistant.connect() as connection:
        states = read_states(connection)

    def play_on(entity: str) -> str | None:
        if problem := obstacle(entity, settings.tts, states):
            return problem
        try:
            if entity in settings.lights:
                _blink(home_assistant, _bulbs(entity, states), sleep)
            elif entity.startswith("assist_satellite."):
                home_assistant.call_service("assist_satellite", "announce", {"entity_id": entity, "message": words})
            else:
                _speak(home_assistant, entity, _voice(settings.tts, states), words)
        except KettleonError as error:
            return str(error)
        return None

    with ThreadPoolExecutor(len(settings.entities)) as pool:
        return dict(zip(settings.entities, pool.map(play_on, settings.entities), strict=True))


def read_states(connection: Connection) -> States:
    return {state["entity_id"]: state for state in connection.command("get_states")}


def candidates(connection: Connection) -> dict[str, str]:
    """The names of the speakers, then the lights, that could play one now, by entity id."""
    states = read_states(connection)
    found = [key for key in states if key.partition(".")[0] in _NEEDED_FEATURE and not obstacle(key, None, states)]
    found.sort(key=lambda key: (key.startswith("light."), key))
    return {key: str(states[key]["attributes"].get("friendly_name", key)) for key in found}


def obstacle(entity: str, tts: str | None, states: States) -> str | None:
    """Why nobody would notice a check-in on it now."""
    if entity not in states:
        return "Home Assistant has no such entity"
    state, about = states[entity]["state"], states[entity]["attributes"]
    if state == "unavailable":
        return "it is unavailable"
    domain = entity.partition(".")[0]
    if domain == "light" and not _bulbs(entity, states):
        return "it is neither on nor off, so it could not be put back as it was"
    if _NEEDED_FEATURE[domain] & ~about.get("supported_features", 0):
        return "it cannot play announcements"
    if about.get("is_volume_muted") or about.get("volume_level") == 0:
        return "it is muted"
    if domain == "media_player" and not _voice(tts, states):
        return f"{tts} is not available" if tts else "Home Assistant has no text-to-speech entity"
    return None


def _voice(tts: str | None, states: States) -> str:
    voices = (key for key in sorted(states) if key.startswith("tts.") and states[key]["state"] != "unavailable")
    return next((voice for voice in voices if tts in (None, voice)), "")


def _speak(home_assistant: HomeAssistant, player: str, voice: str, words: str) -> None:
    """`tts.speak` only hands the player an address, and succeeds even if the voice then fails to give any sound."""
    if not home_assistant.synthesise(voice, words):
        raise DeliveryError(f"{voice} gave no speech")
    home_assistant.call_service(
        "tts", "speak", {"entity_id": voice, "media_player_entity_id": player, "message": words}
    )


def _bulbs(light: str, states: States) -> list[Message]:
    """A group's members, since only some of them may be on."""
    state = states.get(light)
    if state and (members := state["attributes"].get("entity_id")):
        return [bulb for member in members for bulb in _bulbs(member, states)]
    return [state] if state and state["state"] in ("on", "off") else []


def _blink(home_assistant: HomeAssistant, bulbs: list[Message], sleep: Callable[[float], object]) -> None:
    """It asks for no colour or brightness of its own, which a bulb would remember."""

    def switch(as_it_was: bool) -> None:
        for bulb in bulbs:
            on, brightness = (bulb["state"] == "on") == as_it_was, bulb["attributes"].get("brightness")
            data = {"entity_id": bulb["entity_id"]} | ({"brightness": brightness} if on and brightness else {})
            home_assistant.call_service("light", "turn_on" if on else "turn_off", data)

    for _ in range(BLINKS):
        try:
            switch(as_it_was=False)
            sleep(BLINK_SECONDS)
        finally:
            switch(as_it_was=True)
        sleep(BLINK_SECONDS)
