"""The `notify` section: whom to tell, and how."""

from __future__ import annotations

import re
from datetime import time
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, model_validator

from .alert_settings import ClockTime
from .alerts import Severity
from .section import Section

MOST_CAREGIVERS, MOST_CHANNELS = 20, 10
_NOTIFIER = re.compile(r"notify\.[a-z0-9_]+")
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+]{0,31}://.*")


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


def _two_digit_hour(written: object) -> object:
    return f"0{written}" if isinstance(written, str) and written[1:2] == ":" else written


LocalTime = Annotated[ClockTime, BeforeValidator(_two_digit_hour)]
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
