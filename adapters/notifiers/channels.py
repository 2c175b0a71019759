"""Turns the config's addresses into channels."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol

from ...home.messages import EVENT_BUS, Message, Step
from ...home.settings import Caregiver, DeliverySettings
from .home_assistant import Connectable, EventBus, NotifyService


class DeliveryChannel(Protocol):
    def send(self, message: Message) -> None: ...


def open_channels(
    people: Mapping[str, Caregiver], settings: DeliverySettings, home_assistant: Connectable | None
) -> dict[Step, DeliveryChannel]:
    """Sends nothing. Raises `ConfigError` for a URL that could never work."""
    page_url = settings.page_url.get_secret_value() if settings.page_url else None
    channels: dict[Step, DeliveryChannel] = {EVENT_BUS: EventBus(home_assistant)}
    for name, person in people.items():
        for channel, address in person.addresses.items():
            step = Step(name, channel)
            if step.needs_home_assistant:
                channels[step] = NotifyService(home_assistant, channel, page_url)
            else:
                from .apprise_url import AppriseUrl  # a quarter of a second and 25 MB that most homes can do without

                place = f"notify.caregivers.{name}.channels, {channel}"
                channels[step] = AppriseUrl(address.get_secret_value(), place, page_url)
    return channels
