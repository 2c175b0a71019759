"""What Home Assistant has that a config lacks, and adding it. `init` and the pages both choose from these offers.

A config here is plain data, as read from YAML, and may be empty.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from ...home.config import RoomKind, Sensor
from ...home.limits import MAX_SENSORS
from ...home.spelling import same_word
from ..name_words import words_of
from ..room_words import is_outdoors, kind_of_room, room_word
from .duplicates import find_duplicates
from .guesses import guess_sensor, may_run_on_a_timer
from .survey import Entity

PERSONAL = ("bed", "pillbox", "wardrobe")  # objects that are usually one person's
_WHICH_DOOR = {"front", "back", "side", "patio", "garden", "garage"}


class Reservation(Enum):
    """Why an entity is not taken unless somebody chooses it."""

    REMOVED = "It was offered before, and was taken out or turned down."
    DUPLICATE = "Another sensor stands for the same physical thing."
    OUTDOORS = "It may be outdoors, where movement would hide a still home."
    NO_ROOM = "It is in no room. Movement outdoors would hide a still home, so take it only if it is indoors."
    NOT_BY_HAND = "A timer or a hub may switch it without Home Assistant's knowing. Take it only if none does."
    WHOSE_PHONE = "Take it only if it is a phone or tag that this resident takes out."
    THERMOMETER = "One thermometer in each room where people stay is enough."
    TOO_MANY = f"Kettleon follows {MAX_SENSORS} sensors at most."


@dataclass(frozen=True)
class NewRoom:
    key: str
    name: str
    kind: RoomKind | None  # None when the name does not tell, so that it must be asked
    owner: str | None = None

    @property
    def entry(self) -> dict[str, str]:
        name = None if self.name.lower() == self.key.replace("_", " ") else self.name
        fields = {"kind": self.kind or "other", "name": name, "owner": self.owner}
        return {field: value for field, value in fields.items() if value}


@dataclass(frozen=True)
class Offer:
    entity: str
    name: str  # Home Assistant's
    state: str | None
    sensor: Sensor
    new_room: NewRoom | None  # the sensor's room, if the config lacks it
    doubt: Reservation | None = None  # None for those to take by default
    same_as: str | None = None  # the entity that stands for a duplicate

    @property
    def entry(self) -> dict[str, Any]:
        return self.sensor.model_dump(mode="json", exclude_defaults=True)

    def changed(self, **fields: object) -> Offer:
        """With other values for the sensor's fields. Raises pydantic's ValidationError if they do not fit."""
        return replace(self, sensor=Sensor.model_validate(self.entry | fields))


def find_offers(
    entities: Sequence[Entity],
    config: Mapping[str, Any],
    removed: Collection[str] = (),
    renamed: Mapping[str, str] = {},
) -> list[Offer]:
    """`removed` are sensors that the config once had. `renamed` gives the present entity id of a config's sensor.

    Owners and phones are guessed from the config's residents, so name those first.
    """
    sensors, residents = section_of(config, "sensors"), names_in(config, "residents")
    watched = {renamed.get(key, key).lower(): entry for key, entry in sensors.items()}
    spoken_for = {name.lower() for name in (*watched, *sensors, *_formerly(sensors), *_check_in_entities(config))}
    rooms = _Rooms(entities, config, watched)
    guessed = [offer for entity in entities if (offer := _offer(entity, rooms, residents))]
    gone = {name.lower() for name in removed}
    offers = [_doubted(each, Reservation.REMOVED) if each.entity in gone - spoken_for else each for each in guessed]
    offers = _mark_duplicates(offers, entities, watched)
    offers = [offer for offer in offers if offer.entity not in spoken_for]
    return list(_within_limit(_mark_spare_thermometers(offers, rooms, sensors), MAX_SENSORS - len(sensors)))


def add_offers(config: MutableMapping[str, Any], chosen: Iterable[Offer]) -> None:
    """Adds each sensor, and the room that it needs. What the config has already stays as it is."""
    chosen = [offer for offer in chosen if offer.entity not in map(str.lower, section_of(config, "sensors"))]
    needed = {offer.sensor.room for offer in chosen}
    for room in (offer.new_room for offer in chosen):
        if room and room.key in needed:
            add_entry(config, "rooms", room.key, room.entry)
    for offer in chosen:
        add_entry(config, "sensors", offer.entity, offer.entry)


def add_entry(config: MutableMapping[str, Any], section: str, key: str, entry: object) -> None:
    if config.get(section) is None:
        config[section] = {}
    if key not in config[section]:
        config[section][key] = entry


def new_rooms(offers: Iterable[Offer]) -> dict[str, NewRoom]:
    return {offer.new_room.key: offer.new_room for offer in offers if offer.new_room}


class _Rooms:
    """Finds an entity's room among the config's, whatever it is called there, or else makes one up."""

    def __init__(
        self,
        entities: Sequence[Entity],
        config: Mapping[str, Any],
        watched: Mapping[str, Mapping[str, Any]],
    ) -> None:
        self._known, self._residents = section_of(config, "rooms"), names_in(config, "residents")
        self._areas = sorted({entity.area for entity in entities if entity.area})
        self._keys = {words_of(name): key for key, own in names_in(config, "rooms").items() for name in (key, own)}
        placed = Counter(
            (entity.area, same_word(str(room), self._known))
            for entity in entities
            if entity.area and (room := watched.get(entity.id, {}).get("room"))
        )
        self._keys |= {words_of(area): room for (area, room), _ in reversed(placed.most_common())}
        self._new: dict[str, NewRoom] = {}

    def place(self, entity: Entity) -> tuple[str | None, NewRoom | None]:
        """Its room's key, and that room if the config lacks it."""
        if not (name := entity.area or self._named_in(entity)):
            return None, None
        if not (key := self._keys.get(words_of(name))):
            key = self._keys[words_of(name)] = free_key(name, [*self._known, *self._new])
            owner = _named_resident(name, self._residents) if len(self._residents) > 1 else None
            self._new[key] = NewRoom(key, name, kind_of_room(name), owner)
        return key, self._new.get(key)

    def kind(self, key: str | None) -> str | None:
        return self._new[key].kind if key in self._new else self._known.get(key or "", {}).get("kind")

    def _named_in(self, entity: Entity) -> str | None:
        """A room that its name gives. What it is says nothing: a TV may stand anywhere."""
        text = f"{entity.name} {entity.id.partition('.')[2]}"
        names = [*self._areas, *self._known]
        if whole := [name for name in names if words_of(name) in words_of(text)]:
            return max(whole, key=len)
        if not (word := room_word(text)):
            return None
        alike = {words_of(name): name for name in names if kind_of_room(name) == kind_of_room(word)}
        if len(alike) == 1:
            return next(iter(alike.values()))
        return None if alike else word.replace("_", " ")


def _offer(entity: Entity, rooms: _Rooms, residents: Mapping[str, str]) -> Offer | None:
    if not (sensor := guess_sensor(entity)):
        return None
    name = " ".join("".join(each if each.isprintable() else " " for each in entity.name).split()) or entity.id
    offer = Offer(entity.id, name, entity.state, sensor, None).changed(name=None if name == entity.id else name)
    owner = _named_resident(f"{entity.id} {name}", residents)
    if sensor.kind == "presence":  # a caregiver's phone says nothing of the home
        return _doubted(offer.changed(owner=owner, name=None), Reservation.WHOSE_PHONE) if owner else None
    if sensor.kind == "vacuum":  # its area is only where it docks
        return offer
    if sensor.object in PERSONAL:
        offer = offer.changed(owner=next(iter(residents)) if len(residents) == 1 else owner)
    is_outside = is_outdoors(f"{entity.id} {name} {entity.area or ''}")
    if is_outside and sensor.object != "exit" and (sensor.kind != "alarm" or sensor.object == "leak"):
        return _doubted(offer, Reservation.OUTDOORS)  # but a fire in the shed is a fire
    room, new_room = rooms.place(entity)
    offer = replace(offer.changed(room=room), new_room=new_room)
    if may_run_on_a_timer(entity):
        return _doubted(offer, Reservation.NOT_BY_HAND)
    if _is_lock(offer) and not sensor.object and rooms.kind(room) == "hall":
        return offer.changed(object="exit")
    could_be_anywhere = sensor.kind == "motion" or (sensor.reports == "pulse" and not sensor.object)
    return _doubted(offer, Reservation.NO_ROOM) if could_be_anywhere and not room else offer


def _is_lock(offer: Offer) -> bool:
    return offer.entity.startswith("lock.")


def _contact_beside(lock: Offer, offers: Sequence[Offer]) -> str | None:
    """A door's contact tells more than its lock, and the two would make one arrival look like a going and a coming."""

    def which_door(offer: Offer) -> set[str]:
        return _WHICH_DOOR.intersection(words_of(f"{offer.entity} {offer.name}").split("_"))

    for offer in offers:
        if offer.sensor.kind == "door" and not _is_lock(offer) and offer.sensor.object == lock.sensor.object:
            rooms, doors = {offer.sensor.room, lock.sensor.room} - {None}, which_door(offer) | which_door(lock)
            if not offer.doubt and len(rooms) < 2 and len(doors) < 2:
                return offer.entity
    return None


def _mark_duplicates(
    offers: Sequence[Offer], entities: Sequence[Entity], watched: Mapping[str, Mapping[str, Any]]
) -> list[Offer]:
    """A reading that the config has stands for its thing, even where another would have been chosen."""
    sensors = {offer.entity: offer.sensor for offer in offers}
    for entity in sensors.keys() & watched.keys():
        sensors[entity] = sensors[entity].model_copy(update={"owner": watched[entity].get("owner")})
    same = find_duplicates(sensors, entities)
    for entity in sorted(same.keys() & watched.keys()):
        same.setdefault(same[entity], entity)
    for lock in filter(_is_lock, offers):
        if contact := _contact_beside(lock, offers):
            same[lock.entity] = contact
    return [
        replace(offer, doubt=Reservation.DUPLICATE, same_as=same[offer.entity]) if offer.entity in same else offer
        for offer in offers
    ]


def _mark_spare_thermometers(
    offers: Sequence[Offer], rooms: _Rooms, sensors: Mapping[str, Mapping[str, Any]]
) -> list[Offer]:
    """A hall or a bathroom is often cooler than where people stay, so one of those is taken only for want of better."""
    thermometers = [offer for offer in offers if offer.sensor.kind == "temperature"]
    measured = {entry.get("room") for entry in sensors.values() if entry.get("kind") == "temperature"}
    measured |= {offer.sensor.room for offer in thermometers if offer.doubt is Reservation.REMOVED}
    first: dict[str | None, Offer] = {}
    for offer in thermometers:
        if not offer.doubt and offer.sensor.room not in measured:
            first.setdefault(offer.sensor.room, offer)
    wanted = [offer for room, offer in first.items() if rooms.kind(room) in ("living", "bedroom")]
    if not wanted and not measured:
        wanted = [offer for room, offer in first.items() if rooms.kind(room) not in (None, "other")][:1]
    spare = {offer.entity for offer in thermometers if not offer.doubt} - {offer.entity for offer in wanted}
    return [_doubted(offer, Reservation.THERMOMETER) if offer.entity in spare else offer for offer in offers]


def _within_limit(offers: Sequence[Offer], room_for: int) -> Iterator[Offer]:
    """Switches and locks give way first, and alarms last."""
    wanted = [offer for offer in offers if not offer.doubt]
    wanted.sort(key=lambda offer: (offer.sensor.kind != "alarm", offer.sensor.kind == "item"))
    over = {offer.entity for offer in wanted[max(room_for, 0) :]}
    return (_doubted(offer, Reservation.TOO_MANY) if offer.entity in over else offer for offer in offers)


def _doubted(offer: Offer, doubt: Reservation) -> Offer:
    return replace(offer, doubt=doubt)


def _named_resident(text: str, residents: Mapping[str, str]) -> str | None:
    words = words_of(text)
    named = [
        key
        for key, name in residents.items()
        if any(f"{words_of(each)[:-1]}{ending}_" in words for each in (key, name) for ending in ("", "s"))
    ]
    return named[0] if len(named) == 1 else None


def free_key(name: str, taken: Sequence[str]) -> str:
    """A key for a name, in the name's own alphabet."""
    stem = words_of(name.replace("'", "").replace("\N{RIGHT SINGLE QUOTATION MARK}", "").lower())[:64].strip("_") or "n"
    used = {key.casefold() for key in taken}
    return next(key for key in (stem, *(f"{stem}_{n}" for n in range(2, len(used) + 2))) if key.casefold() not in used)


def section_of(config: Mapping[str, Any], name: str) -> dict[str, Mapping[str, Any]]:
    return {str(key): entry if isinstance(entry, Mapping) else {} for key, entry in (config.get(name) or {}).items()}


def names_in(config: Mapping[str, Any], section: str) -> dict[str, str]:
    return {key: str(entry.get("name") or key) for key, entry in section_of(config, section).items()}


def _formerly(sensors: Mapping[str, Mapping[str, Any]]) -> Iterator[str]:
    for entry in sensors.values():
        yield from _as_list(entry.get("formerly"))


def _check_in_entities(config: Mapping[str, Any]) -> Iterator[str]:
    """They can never be sensors too, or a check-in would answer itself."""
    for key in ("speakers", "lights"):
        yield from _as_list((config.get("check_in") or {}).get(key))


def _as_list(value: Any) -> list[str]:
    return [value] if isinstance(value, str) else list(value or ())
