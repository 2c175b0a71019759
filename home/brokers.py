"""The config's `mqtt`: how to reach a broker, and what a home shares through it."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, field_validator, model_validator

from .settings import Section

MOST_BROKERS = 5
_PORTS = {"mqtt": 1883, "mqtts": 8883}


def _one_topic_level(name: str) -> str:
    if not (name.isascii() and name.replace("-", "").replace("_", "").isalnum() and len(name) <= 64):
        raise ValueError("write up to 64 letters, digits, - and _, such as elm-road")
    return name


BrokerId = Annotated[str, AfterValidator(_one_topic_level)]


class BrokerAccess(Section):
    url: str
    id: BrokerId
    username: str | None = Field(default=None, max_length=256)  # by default, the id
    password: SecretStr | None = Field(default=None, max_length=4096)
    ca_file: Path | None = None  # for a certificate that the system does not trust

    @field_validator("url")
    @classmethod
    def _plain_address(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in _PORTS or not parts.hostname or parts.port == 0:
            raise ValueError("write the broker's address in full, such as mqtts://broker.example.org")
        if "@" in parts.netloc or parts.path.strip("/") or parts.query or parts.fragment:
            raise ValueError("give the broker's address alone; a login goes in `username` and `password`")
        try:
            parts.hostname.encode("idna")
        except UnicodeError:
            raise ValueError("the broker's name has an empty or overlong part") from None
        return url

    @model_validator(mode="after")
    def _certificate_is_used(self) -> Self:
        if self.ca_file and not self.is_encrypted:
            raise ValueError("`ca_file` is for an address that starts with mqtts://")
        return self

    @property
    def address(self) -> tuple[str, int]:
        parts = urlsplit(self.url)
        return parts.hostname or "", parts.port or _PORTS[parts.scheme]

    @property
    def is_encrypted(self) -> bool:
        return urlsplit(self.url).scheme == "mqtts"


class Broker(BrokerAccess):
    name: str | None = Field(default=None, max_length=30)  # of whoever reads there, such as a care provider
    discovery: bool = False
    answers: bool | None = None  # by default, only with discovery

    @property
    def title(self) -> str:
        return self.name or urlsplit(self.url).netloc

    @property
    def place(self) -> tuple[str, int, str]:
        """Two entries with the same place would write the same topics."""
        return *self.address, self.id

    @property
    def takes_answers(self) -> bool:
        return self.discovery if self.answers is None else self.answers

    @property
    def takes_modes(self) -> bool:
        """A mode turns part of the watch off, so it is for the home's own Home Assistant, and never a provider."""
        return self.discovery and self.takes_answers


def _listed(written: object) -> object:
    return [written] if isinstance(written, dict) else written


def _distinct(brokers: tuple[Broker, ...]) -> tuple[Broker, ...]:
    if len({broker.place for broker in brokers}) < len(brokers):
        raise ValueError("two entries have the same `url` and `id`; keep one")
    return brokers


Brokers = Annotated[
    tuple[Broker, ...], Field(max_length=MOST_BROKERS), BeforeValidator(_listed), AfterValidator(_distinct)
]
