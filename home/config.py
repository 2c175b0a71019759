"""The description of a home, and the config that adds how to reach it."""

from __future__ import annotations

from pathlib import Path
from typing import Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from pydantic import Field, FiniteFloat, field_validator, model_validator

from .alert_settings import AlertSettings
from .delivery_settings import DeliverySettings
from .limits import MAX_RESIDENTS, MAX_SENSORS
from .recognition_settings import RecognitionSettings
from .section import Section
from .service_settings import HomeAssistantSettings, StorageSettings
from .spelling import same_word, suggestion
from .web_settings import WebSettings

RoomKind = Literal["bedroom", "bathroom", "kitchen", "living", "hall", "office", "other"]
SensorKind = Literal["motion", "door", "pressure", "item", "appliance", "presence"]
ObjectKind = Literal[
    "bed", "sofa", "chair", "dining_chair", "desk", "tv", "fridge", "stove", "tap", "cupboard", "wardrobe",
    "toilet", "shower", "pillbox", "exit",
]  # fmt: skip

# A section, a field of its entries, and the section whose key that field holds.
REFERENCES = (("sensors", "room", "rooms"), ("sensors", "owner", "residents"), ("rooms", "owner", "residents"))


class MismatchError(ValueError):
    """Parts of a description that disagree. `keys` lead to the one to mend."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__(message)
        self.keys = keys


class Resident(Section):
    name: str | None = None


class Room(Section):
    kind: RoomKind = "other"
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
    formerly: tuple[str, ...] = ()  # ids whose history this sensor carries on


class Home(Section):
    """All that the pipeline's results depend on. It holds no secrets, so the database keeps a copy."""

    timezone: str = "UTC"
    simulated: bool = False  # so that nothing passes it off as a real home
    residents: dict[str, Resident] = Field(default_factory=dict)
    pets: tuple[str, ...] = ()
    rooms: dict[str, Room] = Field(default_factory=dict)
    sensors: dict[str, Sensor] = Field(default_factory=dict)
    recognition: RecognitionSettings = RecognitionSettings()
    alerts: AlertSettings = AlertSettings()

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            return ZoneInfo(name).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            zones = sorted(available_timezones())
        if (spelt := same_word(name, zones)) in zones:
            return spelt
        by_city = [
            zone for zone in zones if same_word(name.rpartition("/")[2], [city := zone.rpartition("/")[2]]) == city
        ]
        hint = f"did you mean '{by_city[0]}'?" if by_city else suggestion(name, zones)
        raise ValueError(f"unknown time zone; {hint if hint.endswith('?') else 'write one such as Europe/London'}")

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
                for name in (key, *getattr(entry, "formerly", ())):
                    if (first := seen.setdefault(name.casefold(), key)) != key:
                        raise MismatchError(f"'{name}' already stands for '{first}'; keep one of them", section, key)
        return self

    @model_validator(mode="after")
    def _references_exist(self) -> Self:
        for section, field, target in REFERENCES:
            known = getattr(self, target)
            for key, entry in getattr(self, section).items():
                if (name := getattr(entry, field)) is not None and name not in known:
                    hint = suggestion(name, known) if known else "add it there"
                    raise MismatchError(f"'{name}' is not under `{target}`; {hint}", section, key, field)
        return self

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def room_kind(self, sensor: Sensor) -> RoomKind:
        return self.rooms[sensor.room].kind if sensor.room else "other"

    def owner(self, sensor: Sensor) -> str | None:
        """Whose the sensor is, or else whose room it is in."""
        return sensor.owner or (self.rooms[sensor.room].owner if sensor.room else None)

    def resident_name(self, key: str) -> str:
        return (key in self.residents and self.residents[key].name) or key

    def sensor_name(self, key: str) -> str:
        """Words for a sensor in a sentence, such as "Dad's bed sensor" or "kitchen motion sensor"."""
        sensor = self.sensors.get(key)
        if sensor is None or sensor.name:
            return (sensor and sensor.name) or key
        thing = "outer door" if sensor.object == "exit" else sensor.object or sensor.kind
        place = f"{self.resident_name(sensor.owner)}'s" if sensor.owner else (sensor.room or "").replace("_", " ")
        return f"{place} {thing.replace('_', ' ')} sensor".strip()


class Config(Home):
    database: Path | None = None
    home_assistant: HomeAssistantSettings | None = None
    storage: StorageSettings = StorageSettings()
    notify: DeliverySettings = DeliverySettings()
    web: WebSettings = WebSettings()

    @property
    def home(self) -> Home:
        return Home(**{field: getattr(self, field) for field in Home.model_fields})
