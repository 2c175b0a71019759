"""Asks what Home Assistant cannot know. An answer that an option gives is not asked for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import typer

from ...adapters.home_assistant.duplicates import find_duplicates
from ...adapters.home_assistant.guesses import Guesses
from ...adapters.home_assistant.survey import Survey, slugs
from ...home.config import Home, Resident, Sensor
from ...home.errors import InputError
from ...home.limits import MAX_RESIDENTS, MAX_SENSORS
from ...home.settings import MOST_CHECK_IN_DEVICES, CheckInSettings
from ...home.spelling import suggestion
from ..terminal import printable

_PERSONAL = ("bed", "pillbox", "wardrobe")


class InitOptions(NamedTuple):
    residents: Sequence[str]
    pets: Sequence[str]
    exits: Sequence[str]
    owners: Sequence[str]  # each `sensor=name` or `room=name`
    notify: Sequence[str]
    check_in: Sequence[str]
    ask: bool


class Interview:
    def __init__(self, found: Survey, guesses: Guesses, given: InitOptions) -> None:
        self._found, self._guesses, self._given = found, guesses, given
        self._rooms, self._sensors = dict(guesses.rooms), dict(guesses.sensors)
        self._residents: dict[str, str] = {}  # names by key
        self.duplicates: dict[str, str] = {}  # for each entity that is left out, the one that stands for it

    def home(self) -> Home:
        names = self._given.residents or self._list("Who lives here? First names, with commas between", "Resident")
        if len(names) > MAX_RESIDENTS:
            raise InputError(f"that is {len(names)} residents, and Kettleon follows {MAX_RESIDENTS} at most")
        self._residents = {key: name for name, key in slugs(dict.fromkeys(names or ["Resident"])).items()}
        pets = self._given.pets or self._list("Which pets walk about the home? Such as cat, dog", "none")
        self._place_doubtful()
        self._choose_exits()
        self._choose_owners()
        self._leave_out_duplicates()
        self._match_people()
        if not 0 < len(self._sensors) <= MAX_SENSORS:
            raise InputError(
                f"Home Assistant has {len(self._sensors)} indoor motion, door, pressure or appliance sensors, and"
                f" Kettleon needs 1 to {MAX_SENSORS}; give each a device class and an area there"
            )
        residents = {key: Resident(name=name) for key, name in self._residents.items()}
        zone = self._found.time_zone
        return Home(timezone=zone, residents=residents, pets=tuple(pets), rooms=self._rooms, sensors=self._sensors)

    def caregivers(self) -> dict[str, str]:
        """Each one's notify service or entity, in the order in which they are told."""
        offered = {name: f"notify.{name}" for name in self._found.notify_services}
        for entity, about in sorted(self._found.notify_entities.items()):
            text = f'"{about.name}" ({entity}): plain text, with no buttons or alarm'
            offered.setdefault(entity.removeprefix("notify."), text)
        what = "notify service or entity"
        chosen = [_one_of(name.removeprefix("notify."), list(offered), what) for name in self._given.notify]
        phones = {name: text for name, text in offered.items() if name not in ("notify", "persistent_notification")}
        if not chosen:  # never guessed: a phone may well be a resident's
            chosen = self._choose("Whom should Kettleon tell? In the order of telling", phones, None, several=True)
        # A phone has both a service and an entity, and neither may take the other's place.
        short = {name: name.removeprefix("mobile_app_") for name in chosen}
        return {name if short[name] in chosen else short[name]: f"notify.{name}" for name in chosen}

    def check_in(self) -> CheckInSettings | None:
        """Never guessed: nobody should be spoken to unawares."""
        offered = {
            key: f'"{name}" ({key})' for key, name in self._found.for_check_ins.items() if key not in self._sensors
        }
        chosen = [
            _one_of(entity, list(offered), "speaker or light that can be used") for entity in self._given.check_in
        ]
        question = (
            "Kettleon can ask for a sign of life before it alarms anyone, and so tell you sooner."
            " On which speakers or lights? Leave out those in bedrooms"
        )
        chosen = chosen or self._choose(question, offered, several=True)
        if len(chosen) > MOST_CHECK_IN_DEVICES:
            raise InputError(f"that is {len(chosen)} speakers and lights; choose {MOST_CHECK_IN_DEVICES} at most")
        lights = tuple(key for key in chosen if key.startswith("light."))
        speakers = tuple(key for key in chosen if key not in lights)
        return CheckInSettings(speakers=speakers, lights=lights) if chosen else None

    def _place_doubtful(self) -> None:
        rooms = {key: key for key in self._rooms}
        repeated = self._duplicates_among(self._guesses.doubtful)
        for entity, sensor in self._guesses.doubtful.items():
            if entity in self._given.exits:
                self._sensors[entity] = sensor
            elif entity in repeated:
                self.duplicates[entity] = repeated[entity]
            elif room := self._choose(f"If {self._called(entity)} is indoors, in which room?", rooms):
                self._sensors[entity] = sensor.model_copy(update={"room": room[0]})

    def _choose_exits(self) -> None:
        doors = [key for key, sensor in self._sensors.items() if sensor.kind == "door"]
        same = self._duplicates_among(self._sensors)
        plain = {
            key: self._called(key) for key in doors if key not in same and self._sensors[key].object in (None, "exit")
        }
        likely = [key for key in plain if self._sensors[key].object]
        exits = [_one_of(entity, doors, "door sensor") for entity in self._given.exits]
        exits = exits or self._choose("Which doors lead outside?", plain, likely, several=True)
        exits = [same.get(key, key) for key in exits]
        for key in doors:
            if (kept := same.get(key, key)) in (*likely, *exits):
                self._change(key, object="exit" if kept in exits else None)

    def _choose_owners(self) -> None:
        given = {}
        for text in self._given.owners:
            thing, _, name = text.partition("=")
            key = next((key for key, own in self._residents.items() if own.casefold() == name.casefold()), name)
            given[_one_of(thing, [*self._sensors, *self._rooms], "sensor or room")] = _one_of(
                key, list(self._residents), "resident"
            )
        bedrooms = [key for key, room in self._rooms.items() if room.kind == "bedroom"]
        same = self._duplicates_among(self._sensors)
        personal = [key for key, sensor in self._sensors.items() if sensor.object in _PERSONAL and key not in same]
        for thing in dict.fromkeys([*(bedrooms if len(bedrooms) > 1 else ()), *personal, *given]):
            if owner := given.get(thing) or self._ask_owner(thing):
                things = self._sensors if thing in self._sensors else self._rooms
                things[thing] = things[thing].model_copy(update={"owner": owner})  # pyright: ignore[reportArgumentType]

    def _ask_owner(self, thing: str) -> str | None:
        sensor = self._sensors.get(thing)
        if len(self._residents) == 1:
            return next(iter(self._residents)) if sensor else None
        if sensor and sensor.room and self._rooms[sensor.room].owner:
            return None
        words = f"_{next(iter(slugs([self._called(thing)]).values()))}_"
        named = [key for key in self._residents if f"_{key}_" in words or f"_{key}s_" in words]
        question = f"Whose is {self._called(thing)}? Choose none if it is shared"
        return next(iter(self._choose(question, self._residents, named if len(named) == 1 else [])), None)

    def _leave_out_duplicates(self) -> None:
        """Last, since whether a double bed is one sensor or two depends on who sleeps in it."""
        for key, kept in self._duplicates_among(self._sensors).items():
            self.duplicates[key], owner = kept, self._sensors.pop(key).owner
            self._change(kept, owner=self._sensors[kept].owner or owner)

    def _duplicates_among(self, sensors: Mapping[str, Sensor]) -> dict[str, str]:
        return find_duplicates(sensors, self._found.entities)

    def _match_people(self) -> None:
        """Only a resident's own: a caregiver's phone says nothing of the home."""
        for entity in self._found.entities:
            for key in self._residents:
                if entity.id == f"person.{key}" or entity.id.startswith(f"person.{key}_"):
                    self._guesses.names[entity.id] = entity.name
                    question = f"Is {self._called(entity.id)} a phone or tag that {self._residents[key]} takes out?"
                    if self._given.ask and typer.confirm(printable(question), default=True):
                        self._sensors[entity.id] = Sensor(kind="presence", owner=key)
                    else:
                        self._guesses.doubtful[entity.id] = Sensor(kind="presence", owner=key)

    def _change(self, key: str, **changes: object) -> None:
        self._sensors[key] = self._sensors[key].model_copy(update=changes)

    def _called(self, key: str) -> str:
        return f'"{self._guesses.names[key]}" ({key})' if key in self._guesses.names else key

    def _list(self, question: str, default: str) -> list[str]:
        text = typer.prompt(question, default=default) if self._given.ask else default
        return [word for part in text.split(",") if (word := part.strip()) and word.lower() != "none"]

    def _choose(
        self, question: str, options: Mapping[str, str], default: Sequence[str] | None = (), several: bool = False
    ) -> list[str]:
        """With a `default` of None, a bare Enter is no answer."""
        keys = list(options)
        if not self._given.ask or not keys:
            return list(default or ())
        print(
            f"\n{printable(question)}",
            *(f"  {n}  {printable(text)}" for n, text in enumerate(options.values(), 1)),
            sep="\n",
        )
        numbered = {str(number): key for number, key in enumerate(keys, 1)}
        usual = None if default is None else ", ".join(str(keys.index(key) + 1) for key in default) or "none"
        while True:
            answer = typer.prompt("Numbers, or none" if several else "A number, or none", default=usual)
            numbers = answer.lower().replace(",", " ").split()
            if numbers == ["none"]:
                return []
            if numbers and set(numbers) <= numbered.keys() and (several or len(numbers) == 1):
                return [numbered[number] for number in dict.fromkeys(numbers)]
            print(f"Please answer with {'numbers' if several else 'one number'} from 1 to {len(keys)}, or with none.")


def _one_of(name: str, known: Sequence[str], what: str) -> str:
    if name not in known:
        raise InputError(f"there is no {what} '{name}'; {suggestion(name, known) if known else 'none was found'}")
    return name
