"""The config of `kettleon overview`, and what it knows of each home."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field, model_validator

from .brokers import BrokerAccess, BrokerId
from .config import Config, MismatchError, known_zone
from .settings import DeliverySettings, Section, WebSettings
from .shared_status import SharedMeasure, SharedStatus

MOST_HOMES = 5_000
OF_THE_BROKER = "offline"  # the topic of the alert that no home can be heard


def offline_topic(home_id: str) -> str:
    return f"{OF_THE_BROKER}:{home_id}"


class OverviewConfig(Section):
    name: str | None = Field(default=None, max_length=60)
    timezone: Annotated[str, AfterValidator(known_zone)]
    database: Path
    mqtt: BrokerAccess
    homes: tuple[BrokerId, ...] = Field(min_length=1, max_length=MOST_HOMES)
    offline_minutes: float = Field(default=5, ge=0, le=1440)  # a restart or a short break is no news
    notify: DeliverySettings = DeliverySettings()
    web: WebSettings = WebSettings()

    @model_validator(mode="after")
    def _asks_nothing_of_a_home(self) -> Self:
        for name, person in self.notify.caregivers.items():
            if any(channel.startswith("notify.") for channel in person.addresses):
                problem = "an overview has no Home Assistant; use an Apprise URL"
                raise MismatchError(problem, "notify", "caregivers", name, "channels")
            if person.daily_note:
                raise MismatchError("only a home sends a daily note", "notify", "caregivers", name, "daily_note")
        for key in ("password_file", "ingress_from"):
            if getattr(self.web, key):
                raise MismatchError("everyone needs a login of their own, which says whose homes they see", "web", key)
        return self

    @property
    def as_config(self) -> Config:
        """All that delivery goes by."""
        return Config(name=self.name, timezone=self.timezone, notify=self.notify)


class HomeReport(NamedTuple):
    """The latest that a home has said. Nothing earlier is kept."""

    id: str
    status: SharedStatus | None = None
    measures: tuple[SharedMeasure, ...] = ()
    heard_at: float | None = None
    silence: str | None = None  # why the status says nothing of the present, if it does not
    is_reachable: bool = False  # it may be, though its results are out of date

    @property
    def name(self) -> str:
        return (self.status and self.status.name) or self.id
