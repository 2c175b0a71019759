"""Asks at the terminal what Home Assistant cannot know. What an option or the config says is not asked for."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, get_args

import typer

from ...adapters.home_assistant import questions
from ...adapters.home_assistant.offers import (
    Offer,
    Reservation,
    add_offers,
    find_offers,
    names_in,
    new_rooms,
    section_of,
)
from ...adapters.home_assistant.survey import Survey
from ...home.config import RoomKind
from ...home.errors import InputError
from ...home.limits import MAX_RESIDENTS
from ...home.settings import MOST_CHECK_IN_DEVICES
from ...home.spelling import suggestion
from ..terminal import printable


class InitOptions(NamedTuple):
    residents: Sequence[str]
    pets: Sequence[str]
    exits: Sequence[str]
    owners: Sequence[str]  # each `sensor=name` or `room=name`
    notify: Sequence[str]
    check_in: Sequence[str]
    ask: bool


class Interview:
    """Adds the answers to `config`, which is plain data."""

    def __init__(self, found: Survey, config: dict[str, Any], given: InitOptions) -> None:
        self._found, self._config, self._given = found, config, given
        self._is_first = not config.get("sensors")
        self._had = {*section_of(config, "sensors"), *section_of(config, "rooms")}
        self._offers: dict[str, Offer] = {}
        self.duplicates: dict[str, str] = {}  # for each entity that is left out, the one that stands for it
        self.unknown_rooms: list[str] = []  # whose kind nobody has said

    def hold(self, removed: Collection[str], renamed: Mapping[str, str]) -> None:
        self._name_household()
        self._offers = {each.entity: each for each in find_offers(self._found.entities, self._config, removed, renamed)}
        usual = [offer for offer in self._offers.values() if not offer.doubt]
        add_offers(self._config, usual)
        print(f"Found {len(usual)}{'' if self._is_first else ' new'} sensors.")
        self._ask_kinds_of_room(usual)
        self._place_doubtful()
        self._choose_exits()
        self._choose_owners()
        self.duplicates = questions.settle_duplicates(self._config, list(self._offers.values()), self._found.entities)
        self._confirm_phones()
        if not self._config.get("sensors"):
            raise InputError(
                "Home Assistant has no indoor motion, door, pressure or appliance sensors; give each a device class"
                " and an area there"
            )
        self._choose_caregivers()
        self._choose_check_in()

    @property
    def added(self) -> list[str]:
        return [key for key in section_of(self._config, "sensors") if key not in self._had]

    @property
    def left_out(self) -> list[Offer]:
        """Those that someone might yet want."""
        return [offer for key, offer in self._offers.items() if key not in (*self.added, *self.duplicates)]

    @property
    def _new(self) -> set[str]:
        return {*self.added, *section_of(self._config, "rooms")} - self._had

    def _name_household(self) -> None:
        names, pets = self._given.residents, self._given.pets
        if not names and not self._config.get("residents"):
            names = self._list("Who lives here? First names, with commas between", "Resident") or ["Resident"]
        questions.add_residents(self._config, names)
        if (count := len(self._config["residents"])) > MAX_RESIDENTS:
            raise InputError(f"that is {count} residents, and Kettleon follows {MAX_RESIDENTS} at most")
        known = self._config.get("pets") or []
        if not pets and not known and self._is_first:
            pets = self._list("Which pets walk about the home? Such as cat, dog", "none")
        if more := [pet for pet in pets if pet not in known]:
            self._config["pets"] = [*known, *more]

    def _ask_kinds_of_room(self, offers: Sequence[Offer]) -> None:
        for key, room in new_rooms(offers).items():
            if room.kind is None:
                kinds = {kind: kind for kind in get_args(RoomKind)}
                if answer := self._choose(f'What kind of room is "{room.name}"?', kinds):
                    self._config["rooms"][key]["kind"] = answer[0]
                else:
                    self.unknown_rooms.append(room.name)

    def _place_doubtful(self) -> None:
        rooms, exits = names_in(self._config, "rooms"), self._standing_for(self._given.exits)
        for key, offer in self._offers.items():
            if key in exits and offer.sensor.kind == "door":
                add_offers(self._config, [offer])
            elif offer.doubt in (Reservation.OUTDOORS, Reservation.NO_ROOM) and offer.sensor.kind != "temperature":
                for room in self._choose(f"If {self._called(key)} is indoors, in which room?", rooms):
                    add_offers(self._config, [offer.changed(room=room)])

    def _choose_exits(self) -> None:
        doors = [key for key, entry in section_of(self._config, "sensors").items() if entry.get("kind") == "door"]
        exits = [_one_of(key, doors, "door sensor") for key in self._standing_for(self._given.exits)]
        possible = questions.possible_exits(self._config, self._new)
        options, likely = {key: self._called(key) for key in possible}, [key for key in possible if possible[key]]
        exits = exits or self._choose("Which doors lead outside?", options, likely, several=True)
        questions.set_exits(self._config, exits, self._new)

    def _choose_owners(self) -> None:
        residents, given = names_in(self._config, "residents"), set()
        sensors, rooms = section_of(self._config, "sensors"), section_of(self._config, "rooms")
        for text in self._given.owners:
            thing, _, name = text.partition("=")
            thing = _one_of(self._standing_for([thing])[0], [*sensors, *rooms], "sensor or room")
            key = next((key for key, own in residents.items() if own.casefold() == name.casefold()), name)
            section = "sensors" if thing in sensors else "rooms"
            questions.set_owner(self._config, section, thing, _one_of(key, list(residents), "resident"))
            given.add(thing)
        for section, key, name, likely in questions.belongings(self._config, self._new - given):
            room = section_of(self._config, "rooms").get(self._config[section][key].get("room", ""), {})
            if not room.get("owner"):
                question = (
                    f"Whose is {self._called(key) if section == 'sensors' else name}? Choose none if it is shared"
                )
                owner = self._choose(question, residents, [likely] if likely else [])
                questions.set_owner(self._config, section, key, next(iter(owner), None))

    def _confirm_phones(self) -> None:
        for key, offer in self._offers.items():
            if offer.doubt is Reservation.WHOSE_PHONE and self._given.ask:
                name = names_in(self._config, "residents")[offer.sensor.owner or ""]
                question = f"Is {self._called(key)} a phone or tag that {name} takes out?"
                if typer.confirm(printable(question), default=self._is_first):
                    add_offers(self._config, [offer])

    def _choose_caregivers(self) -> None:
        """Never guessed: a phone may well be a resident's."""
        found = self._found
        known = [*found.notify_services, *(entity.removeprefix("notify.") for entity in found.notify_entities)]
        names = (name.removeprefix("notify.") for name in self._given.notify)
        chosen = [f"notify.{_one_of(name, known, 'notify service or entity')}" for name in names]
        if not chosen and not (self._config.get("notify") or {}).get("caregivers"):
            options = {channel: f"{words} ({channel})" for channel, words in found.notify_targets.items()}
            chosen = self._choose("Whom should Kettleon tell? In the order of telling", options, None, several=True)
        questions.add_caregivers(self._config, chosen)

    def _choose_check_in(self) -> None:
        """Never guessed: nobody should be spoken to unawares."""
        candidates, sensors = self._found.for_check_ins, self._config["sensors"]
        offered = {key: f'"{name}" ({key})' for key, name in candidates.items() if key not in sensors}
        chosen = [_one_of(key, list(offered), "speaker or light that can be used") for key in self._given.check_in]
        question = (
            "Kettleon can ask for a sign of life before it alarms anyone, and so tell you sooner."
            " On which speakers or lights? Leave out those in bedrooms"
        )
        if not chosen and self._is_first and not self._config.get("check_in"):
            chosen = self._choose(question, offered, several=True)
        if len(chosen) > MOST_CHECK_IN_DEVICES:
            raise InputError(f"that is {len(chosen)} speakers and lights; choose {MOST_CHECK_IN_DEVICES} at most")
        for key in chosen:
            settings = self._config["check_in"] = self._config.get("check_in") or {}
            field = "lights" if key in self._found.lights else "speakers"
            settings[field] = list(dict.fromkeys([*(settings.get(field) or ()), key]))

    def _standing_for(self, keys: Sequence[str]) -> list[str]:
        """A thing may be named by any of its entities."""
        return [(key in self._offers and self._offers[key].same_as) or key for key in keys]

    def _called(self, key: str) -> str:
        return f'"{self._offers[key].name}" ({key})'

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
