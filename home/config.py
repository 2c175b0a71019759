"""The description of a home, and the config that adds how to reach it."""

from __future__ import annotations

from pathlib import Path
from typing import Literal
from zoneinfo import ZoneInfo

from .alert_settings import AlertSettings
from .delivery_settings import DeliverySettings
from .recognition_settings import RecognitionSettings
from .section import Section
from .service_settings import HomeAssistantSettings, StorageSettings
from .web_settings import WebSettings

RoomKind = Literal["bedroom", "bathroom", "kitchen", "living", "hall", "office", "other"]
SensorKind = Literal["motion", "door", "pressure", "item", "appliance", "presence"]
ObjectKind = Literal[
    "bed", "sofa", "chair", "dining_chair", "desk", "tv", "fridge", "stove", "tap", "cupboard", "wardrobe",
    "toilet", "shower", "pillbox", "exit",
]  # fmt: skip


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
    threshold: float | None = None
    inverted: bool = False
    formerly: tuple[str, ...] = ()  # ids whose history this sensor carries on


class Home(Section):
    """All that the pipeline's results depend on. It holds no secrets, so the database keeps a copy."""

    timezone: str = "UTC"
    residents: dict[str, Resident] = {}
    pets: tuple[str, ...] = ()
    rooms: dict[str, Room] = {}
    sensors: dict[str, Sensor] = {}
    recognition: RecognitionSettings = RecognitionSettings()
    alerts: AlertSettings = AlertSettings()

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
