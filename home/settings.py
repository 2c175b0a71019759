"""The config's sections of settings: `alerts`, `check_in`, `notify` and the rest."""

from __future__ import annotations

import re
from datetime import time
from pathlib import Path
from typing import Annotated, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    IPvAnyAddress,
    SecretStr,
    field_validator,
    model_validator,
)

from .alerts import Severity

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
MAX_MISSED_RULES = 100
MOST_CHECK_IN_DEVICES = 20

USUAL_URL = "http://homeassistant.local:8123"

MOST_CAREGIVERS, MOST_CHANNELS = 20, 10
_NOTIFIER = re.compile(r"notify\.[a-z0-9_]+")
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+]{0,31}://.*")

ModelName = Literal[
    "default", "naive-bayes", "decision-tree", "svm", "nearest-neighbours", "neural-network", "forest",
    "emerging-patterns", "epsicar", "joint-hmm", "parallel-hmm", "coupled-hmm", "layered-hmm", "hierarchical-hmm",
    "crf", "factorial-crf", "context-lattice", "hidden-node-bn",
]  # fmt: skip


class Section(BaseModel):
    """Immutable, and strict about its keys so that a misspelt one is never silently ignored."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)


def _on_the_homes_clock(moment: time) -> time:
    if moment.tzinfo or moment.second or moment.microsecond:
        raise ValueError("write hours and minutes on the home's own clock, such as 10:00")
    return moment


ClockTime = Annotated[time, AfterValidator(_on_the_homes_clock)]
Minutes = Annotated[int, Field(ge=5, le=720)]


class MissedRule(Section):
    """One of `sensors` should be used between `after` and `by`."""

    sensors: tuple[str, ...] = Field(min_length=1)
    by: ClockTime
    after: ClockTime = time(0)
    days: tuple[Weekday, ...] = Field(default=WEEKDAYS, min_length=1)  # on which `by` falls
    resident: str | None = None
    severity: Literal["urgent", "notice"] = "notice"

    @model_validator(mode="after")
    def _has_a_window(self) -> Self:
        if self.after == self.by:
            raise ValueError("`after` and `by` are the same time; leave some time between them")
        return self


class AlertSettings(Section):
    drift_alerts_per_month: float = Field(default=0.5, ge=0, le=4)
    patience: float = Field(
        default=1, ge=0.1, le=10
    )  # more means fewer false alarms about silence, and later true ones
    night_from: ClockTime = time(23)
    night_until: ClockTime = time(5)
    overstay_minutes: Minutes = 45
    door_open_minutes: Minutes = 30
    missed: dict[str, MissedRule] = Field(default={}, max_length=MAX_MISSED_RULES)

    @model_validator(mode="after")
    def _has_a_night(self) -> Self:
        if self.night_from == self.night_until:
            raise ValueError("`night_from` and `night_until` are the same time; leave some time between them")
        return self


def _entity_of(*domains: str) -> AfterValidator:
    def check(entity: str) -> str:
        if not re.fullmatch(rf"({'|'.join(domains)})\.[a-z0-9_]+", entity):
            raise ValueError(f"must be an entity id such as {' or '.join(f'{each}.kitchen' for each in domains)}")
        return entity

    return AfterValidator(check)


class CheckInSettings(Section):
    speakers: tuple[Annotated[str, _entity_of("media_player", "assist_satellite")], ...] = Field(
        (), max_length=MOST_CHECK_IN_DEVICES
    )
    lights: tuple[Annotated[str, _entity_of("light")], ...] = Field(default=(), max_length=MOST_CHECK_IN_DEVICES)
    tts: Annotated[str, _entity_of("tts")] | None = None  # the voice for media players; by default, the first found

    @property
    def entities(self) -> list[str]:
        return list(dict.fromkeys([*self.speakers, *self.lights]))

    @model_validator(mode="after")
    def _has_a_way_to_ask(self) -> Self:
        if not self.speakers and not self.lights:
            raise ValueError("name at least one of `speakers` and `lights`")
        return self


def _channel(address: SecretStr) -> SecretStr:
    text = address.get_secret_value()
    if text == "notify.send_message":
        raise ValueError("notify.send_message names nobody; give the notify entity itself, such as notify.family_chat")
    if not _NOTIFIER.fullmatch(text) and not _URL.fullmatch(text):
        raise ValueError(
            "must be a notify service or entity, such as notify.mobile_app_phone, or an Apprise URL (mailtos://...)"
        )
    return address


def _web_address(address: SecretStr) -> SecretStr:
    if not re.fullmatch(r"https?://[!-~]+", address.get_secret_value()):
        raise ValueError("must start with https:// or http://, and have no spaces")
    return address


def _phone_number(written: str) -> str:
    if not re.fullmatch(r"\+?[0-9 ()./-]{3,30}", written) or sum(map(str.isdigit, written)) < 3:
        raise ValueError("write one number as it is dialled, such as +44 20 7946 0000")
    return written


def _two_digit_hour(written: object) -> object:
    return f"0{written}" if isinstance(written, str) and written[1:2] == ":" else written


LocalTime = Annotated[ClockTime, BeforeValidator(_two_digit_hour)]
PhoneNumber = Annotated[str, AfterValidator(_phone_number)]
WebAddress = Annotated[SecretStr, AfterValidator(_web_address)]


class Caregiver(Section):
    channels: tuple[Annotated[SecretStr, AfterValidator(_channel)], ...] = Field(min_length=1, max_length=MOST_CHANNELS)
    receives: Severity = "notice"  # and anything graver
    daily_note: LocalTime | None = None

    @property
    def addresses(self) -> dict[str, SecretStr]:
        """By names that are fit for logs and the database: a URL's is only its scheme and its place in the list."""
        return {
            text if _NOTIFIER.fullmatch(text) else f"{text.partition(':')[0].lower()} #{number}": address
            for number, address in enumerate(self.channels, 1)
            for text in [address.get_secret_value()]
        }


class QuietHours(Section):
    start: LocalTime = time(22)
    end: LocalTime = time(7, 30)

    def hold(self, moment: time) -> bool:
        if self.start <= self.end:
            return self.start <= moment < self.end
        return moment >= self.start or moment < self.end


class DeliverySettings(Section):
    caregivers: dict[str, Caregiver] = Field(default={}, max_length=MOST_CAREGIVERS)  # told in this order
    quiet_hours: QuietHours | None = QuietHours()
    escalate_urgent_minutes: float = Field(default=5, ge=1, le=120)
    escalate_notice_hours: float | None = Field(default=24, ge=0.1, le=720)
    home_assistant_event: bool = True
    page_url: WebAddress | None = None
    heartbeat_url: WebAddress | None = None
    heartbeat_minutes: float = Field(default=5, ge=1, le=1440)

    @model_validator(mode="after")
    def _notices_reach_someone(self) -> Self:
        if self.caregivers and all(caregiver.receives == "urgent" for caregiver in self.caregivers.values()):
            raise ValueError("nobody would hear that Kettleon has gone blind; let one caregiver receive `notice`")
        return self


class RecognitionSettings(Section):
    model: ModelName = "default"  # what learns from labels; until there are any, it makes no difference


class HomeAssistantSettings(Section):
    url: str
    token_file: Path | None = None
    ca_file: Path | None = None  # for a certificate that the system does not trust
    history_days: int = Field(default=10, ge=1, le=366)  # how far back the first run, or one after a break, reads
    publish: bool = True
    entity_prefix: str = Field(default="kettleon", pattern=r"^[a-z0-9]+(_[a-z0-9]+)*$", max_length=64)

    @field_validator("url")
    @classmethod
    def _plain_address(cls, url: str) -> str:
        return plain_address(url)


class StorageSettings(Section):
    keep_days: int | None = Field(default=None, ge=30)  # habits are judged against some weeks of the past
    backups: int = Field(default=2, ge=0, le=366)
    backup_folder: Path | None = None


def plain_address(url: str) -> str:
    """An address that is safe to print, and that API paths can be added to."""
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("write Home Assistant's address in full, such as http://homeassistant.local:8123")
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError("give Home Assistant's address alone, with no name, password, ? or #")
    return parts.geturl().rstrip("/").removesuffix("/api")


class WebSettings(Section):
    enabled: bool = True
    host: str = "127.0.0.1"
    port: int = Field(default=8099, ge=0, le=65535)  # 0 takes any free one
    password_file: Path | None = None
    allowed_hosts: tuple[str, ...] = ()  # further names under which the page is reached
    ingress_from: IPvAnyAddress | None = None  # Home Assistant's Supervisor, which has logged the user in
