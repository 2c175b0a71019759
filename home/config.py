"""The description of a home, and the config that adds how to reach it."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from pydantic import AfterValidator, Field, FiniteFloat, model_validator

from .alerts import HAZARD_KINDS
from .brokers import Brokers
from .errors import InputError
from .limits import MAX_RESIDENTS, MAX_SENSORS
from .people import Contact
from .settings import (
    AlertSettings,
    CheckInSettings,
    DeliverySettings,
    HomeAssistantSettings,
    PhoneNumber,
    RecognitionSettings,
    Section,
    StorageSettings,
    WebSettings,
)
from .spelling import likeliest, same_word, suggestion
from .temperature import Unit
from .visits import MAX_VISITS, ExpectedVisit

RoomKind = Literal["bedroom", "bathroom", "kitchen", "living", "hall", "office", "other"]
SensorKind = Literal["motion", "door", "pressure", "item", "appliance", "presence", "vacuum", "alarm", "temperature"]
ObjectKind = Literal[
    "bed", "sofa", "chair", "dining_chair", "desk", "tv", "fridge", "stove", "tap", "cupboard", "wardrobe",
    "toilet", "shower", "pillbox", "exit", "hob", "oven", "kettle", "microwave",
    "sos", "fall", "smoke", "co", "gas", "leak",
]  # fmt: skip
COOKERS: tuple[ObjectKind, ...] = ("stove", "hob", "oven", "kettle", "microwave")
ALARM_NAMES: dict[ObjectKind | None, str] = {
    "sos": "SOS button", "fall": "fall sensor", "smoke": "smoke alarm", "co": "CO alarm", "gas": "gas alarm",
    "leak": "leak sensor",
}  # fmt: skip

Metres = Annotated[float, Field(ge=-10_000, le=10_000)]

# A section, a field of its entries, and the section whose key that field holds.
REFERENCES = (("sensors", "room", "rooms"), ("sensors", "owner", "residents"), ("rooms", "owner", "residents"))
_WORDS_FOR: dict[ObjectKind | None, str] = {"exit": "outer door", "tv": "TV", "dining_chair": "dining chair"}


class MismatchError(ValueError):
    """Parts of a description that disagree. `keys` lead to the one to mend."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


def known_zone(name: str) -> str:
    try:
        return ZoneInfo(name).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        zones = sorted(available_timezones())
    if (spelt := same_word(name, zones)) in zones:
        return spelt
    cities = {zone.rpartition("/")[2]: zone for zone in zones if "/" in zone}
    meant = likeliest(name.rpartition("/")[2], cities)
    hint = f"did you mean '{cities[meant]}'?" if meant else "write one such as Europe/London"
    raise ValueError(f"unknown time zone; {hint}")


class Resident(Section):
    name: str | None = None
    formerly: tuple[str, ...] = ()  # keys whose past this resident carries on


class Room(Section):
    kind: RoomKind = "other"
    name: str | None = None
    owner: str | None = None


class Sensor(Section):
    kind: SensorKind
    name: str | None = None
    room: str | None = None
    object: ObjectKind | None = None
    owner: str | None = None
    reports: Literal["state", "pulse"] = "state"
    threshold: FiniteFloat | None = None
    inverted: bool = False
    position: tuple[Metres, Metres] | None = None  # on a floor plan; only the Kalman tracker reads it
    formerly: tuple[str, ...] = ()  # ids whose history this sensor carries on
    unit: Unit | None = None  # a thermometer's, for files; Home Assistant gives its own
    too_cold: FiniteFloat | None = None  # in that unit
    too_hot: FiniteFloat | None = None

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.object in ALARM_NAMES and self.kind != "alarm":
            raise ValueError(f"`object: {self.object}` needs `kind: alarm`")
        if self.kind == "alarm" and self.object not in (*ALARM_NAMES, None):
            raise ValueError(f"an alarm's `object` is one of {', '.join(map(str, ALARM_NAMES))}")
        if self.kind == "temperature" and (self.object or self.threshold is not None):
            raise ValueError(
                "a thermometer is for a room, and has no `object` or `threshold`; use `too_cold`, `too_hot`"
            )
        if self.kind != "temperature" and (self.unit, self.too_cold, self.too_hot) != (None, None, None):
            raise ValueError("`unit`, `too_cold` and `too_hot` are for `kind: temperature`")
        if self.too_cold is not None and self.too_hot is not None and self.too_cold >= self.too_hot:
            raise ValueError("`too_cold` must be lower than `too_hot`")
        return self


class Home(Section):
    """All that the pipeline's results depend on. It holds no secrets, so the database keeps a copy."""

    name: str | None = Field(default=None, max_length=60)  # in the title of every message
    timezone: Annotated[str, AfterValidator(known_zone)] = "UTC"
    simulated: bool = False  # so that nothing passes it off as a real home
    residents: dict[str, Resident] = Field(default_factory=dict)
    pets: tuple[str, ...] = ()
    rooms: dict[str, Room] = Field(default_factory=dict)
    sensors: dict[str, Sensor] = Field(default_factory=dict)
    visits: dict[str, ExpectedVisit] = Field(default_factory=dict, max_length=MAX_VISITS)
    recognition: RecognitionSettings = RecognitionSettings()
    alerts: AlertSettings = AlertSettings()
    check_in: CheckInSettings | None = None

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        for key, most in (("residents", MAX_RESIDENTS), ("sensors", MAX_SENSORS)):
            if (count := len(getattr(self, key))) > most:
                raise MismatchError(f"there are {count}, and the most that Kettleon follows is {most}", key)
        return self

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        """Logs and labels are matched in any letter case, so case alone cannot tell two names apart."""
        for section in ("residents", "sensors"):
            seen: dict[str, str] = {}
            for key, entry in getattr(self, section).items():
                for name in (key, *entry.formerly):
                    if (first := seen.setdefault(name.casefold(), key)) != key:
                        raise MismatchError(f"'{name}' already stands for '{first}'; keep one of them", section, key)
        return self

    @model_validator(mode="after")
    def _references_exist(self) -> Self:
        for name, target, keys in self.references():
            if name is not None and name not in (known := getattr(self, target)):
                hint = suggestion(name, known) if known else "add it there"
                raise MismatchError(f"'{name}' is not under `{target}`; {hint}", *keys)
        return self

    @model_validator(mode="after")
    def _check_ins_cannot_answer_themselves(self) -> Self:
        for key in ("speakers", "lights") if self.check_in else ():
            if both := [entity for entity in getattr(self.check_in, key) if entity in self.sensors]:
                problem = (
                    f"'{both[0]}' is also under `sensors`, so a check-in would answer itself; keep it in one place"
                )
                raise MismatchError(problem, "check_in", key)
        return self

    @model_validator(mode="after")
    def _missed_rules_can_be_met(self) -> Self:
        for name, rule in self.alerts.missed.items():
            for key in rule.sensors:
                if self.sensors[key].kind in HAZARD_KINDS:
                    message = f"'{key}' is of the kind {self.sensors[key].kind}, and never counts as used"
                    raise MismatchError(message, "alerts", "missed", name, "sensors")
        return self

    def references(self) -> Iterator[tuple[str | None, str, tuple[str, ...]]]:
        """Each name that must be a key of another section, that section, and where the name stands."""
        for section, field, target in REFERENCES:
            for key, entry in getattr(self, section).items():
                yield getattr(entry, field), target, (section, key, field)
        for key, visit in self.visits.items():
            yield visit.resident, "residents", ("visits", key, "resident")
        for key, rule in self.alerts.missed.items():
            yield rule.resident, "residents", ("alerts", "missed", key, "resident")
            yield from ((sensor, "sensors", ("alerts", "missed", key, "sensors")) for sensor in rule.sensors)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def room_kind(self, sensor: Sensor) -> RoomKind:
        return self.rooms[sensor.room].kind if sensor.room else "other"

    def owner(self, sensor: Sensor) -> str | None:
        """Whose the sensor is, or else whose room it is in. An alarm or a thermometer tells nobody apart."""
        if sensor.kind in HAZARD_KINDS:
            return None
        return sensor.owner or (self.rooms[sensor.room].owner if sensor.room else None)

    def titled(self, title: str) -> str:
        """A message's title, for someone who may be told of several homes."""
        return f"{title}, at {' '.join(self.name.split())}" if self.name else title

    def without(self, absent: Collection[str]) -> Home:
        """The household that is left. The sensors all stay, and those of the absent are still theirs."""
        return self.model_copy(update={"residents": {k: each for k, each in self.residents.items() if k not in absent}})

    def is_of_household(self, sensor: Sensor) -> bool:
        """It does not belong to someone who is absent."""
        return self.owner(sensor) in (None, *self.residents)

    def resident_name(self, key: str) -> str:
        return (key in self.residents and self.residents[key].name) or key

    def room_name(self, key: str) -> str:
        return (key in self.rooms and self.rooms[key].name) or key.replace("_", " ")

    def find_resident(self, written: str) -> str:
        """The key of the resident with this key, former key or name, in any letter case."""
        keys = {self.resident_name(key): key for key in self.residents}
        keys |= {name: key for key, resident in self.residents.items() for name in (key, *resident.formerly)}
        if (spelt := same_word(written, keys)) not in keys:
            raise InputError(f"{written[:40]!r} is not a resident; {suggestion(written, self.residents)}")
        return keys[spelt]

    def sensor_name(self, key: str) -> str:
        """Words for a sensor in a sentence, such as "Dad's bed sensor" or "kitchen motion sensor"."""
        sensor = self.sensors.get(key)
        if sensor is None or sensor.name:
            return (sensor and sensor.name) or key
        if sensor.kind == "vacuum":
            return "robot vacuum"
        thing = _WORDS_FOR.get(sensor.object, sensor.object or sensor.kind)
        place = f"{self.resident_name(sensor.owner)}'s" if sensor.owner else self.room_name(sensor.room or "")
        nouns = {"alarm": ALARM_NAMES.get(sensor.object, "alarm"), "temperature": "thermometer"}
        noun = nouns.get(sensor.kind, f"{thing} sensor")
        is_anonymous = not (place or sensor.object)  # as in a log with no config, where only the id tells them apart
        return f"{key if is_anonymous else place} {noun}".strip()


class Config(Home):
    # These two are no part of `Home`, so that a shared database does not say where the house is.
    address: str | None = Field(default=None, max_length=200)
    phone: PhoneNumber | None = None
    database: Path | None = None
    home_assistant: HomeAssistantSettings | None = None
    storage: StorageSettings = StorageSettings()
    notify: DeliverySettings = DeliverySettings()
    web: WebSettings = WebSettings()
    mqtt: Brokers = ()

    @property
    def contact(self) -> Contact:
        lines = (line.strip(" ,") for line in (self.address or "").splitlines())
        return Contact(", ".join(filter(None, lines)) or None, self.phone)

    @property
    def has_timezone(self) -> bool:
        """It was given, and is not merely the default."""
        return "timezone" in self.model_fields_set

    @property
    def home(self) -> Home:
        return Home(**{field: getattr(self, field) for field in Home.model_fields})
