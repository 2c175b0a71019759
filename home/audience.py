"""What belongs in one resident's report and files: their own, and the household's, but nothing of another's."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache

from .alerts import AlertKind, MeasureName
from .config import Home
from .roles import SensorRoles

ANOTHER = "another resident"
_NO_NAMES = r"\d (?:April|May|June|August)\b|may (?:be|need|have)\b"  # though someone may be called so


class Audience:
    def __init__(self, home: Home, resident: str | None, names: Mapping[str, str]) -> None:
        """With no `resident`, nothing is left out. `names` has everyone who has lived in the home, by key."""
        self.resident, self._home, self.names = resident, home, names
        self._apart = cache(SensorRoles(home).measured_apart)
        self._own_words = self._words_for(resident) if resident else set()
        others = {word for key in names if resident for word in self._words_for(key)} - self._own_words
        words = "|".join(map(re.escape, sorted(others | self._own_words, key=len, reverse=True)))
        self._name = re.compile(rf"{_NO_NAMES}|(?<!\w)(?:[Tt]he )?({words})(s)?(?!\w)") if others else None
        self.includes_sensor = cache(self._includes_sensor)

    def whose(self, resident: str | None, measure: MeasureName | None = None) -> str:
        """Such as "Dad", "the whole home" or "everyone but Dad"."""
        if resident:
            return self.names.get(resident, resident)
        apart = self._apart(measure) if measure and len(self._home.residents) > 1 else []
        return self.masked(f"everyone but {' and '.join(map(self.whose, apart))}") if apart else "the whole home"

    def includes(self, resident: str | None, measure: MeasureName | None = None) -> bool:
        if self.resident is None or resident == self.resident:
            return True
        return resident is None and not (measure and self.resident in self._apart(measure))

    def includes_alert(
        self, kind: AlertKind, resident: str | None, measure: MeasureName | None, evidence: Sequence[str]
    ) -> bool:
        """One with no name that rests on others' sensors alone is theirs. A still home concerns all who live in it."""
        theirs = not resident and kind != "inactivity" and evidence and not any(map(self.includes_sensor, evidence))
        return self.includes(resident, measure) and not theirs

    def includes_room(self, room: str | None) -> bool:
        owner = self._home.rooms[room].owner if room in self._home.rooms else None
        return not room or (self.includes(owner) and not self._names_another(room))

    def sensor_name(self, key: str) -> str:
        return self._home.sensor_name(key) if self.includes_sensor(key) else f"{ANOTHER}'s sensor"

    def masked(self, text: str) -> str:
        """An alert's words, with no other resident's name. Sentences after the first that hold one are dropped."""
        if not self._name:
            return text
        first, *rest = re.split(r"(?<=\.) ", self._name.sub(self._mask, text))
        opening = first[:1].upper() + first[1:] if text[:1].isupper() else first
        return " ".join([opening, *(sentence for sentence in rest if ANOTHER not in sentence)])

    def _mask(self, found: re.Match[str]) -> str:
        if found[1] is None or found[1] in self._own_words:
            return found[0]
        return f"{ANOTHER}'s" if found[2] else ANOTHER

    def _includes_sensor(self, key: str) -> bool:
        sensor = self._home.sensors.get(key)
        if sensor and (owner := self._home.owner(sensor)):
            return self.includes(owner)
        return not self._names_another(f"{key} {self._home.sensor_name(key)} {sensor and sensor.room}")

    def _names_another(self, identifier: str) -> bool:
        words = identifier.replace("_", " ")
        return bool(self._name) and self._name.sub(self._mask, words) != words

    def _words_for(self, resident: str) -> set[str]:
        """Stored text keeps the name of its day, which is most often a key with a capital."""
        described = self._home.residents.get(resident)
        keys = [key.replace("_", " ") for key in (resident, *(described.formerly if described else ()))]
        return {resident, self.whose(resident), *keys, *(key.title() for key in keys)}
