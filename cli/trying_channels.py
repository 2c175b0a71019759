"""Sends a test message to caregivers, and says how each channel took it."""

from __future__ import annotations

from pathlib import Path

from ..adapters.config_file import load_config
from ..adapters.home_assistant.client import HomeAssistant
from ..daemon.courier import send_test
from ..home.errors import ConfigError, InputError
from ..home.messages import DeliveryError
from ..home.spelling import suggestion
from ..rules.delivery.letters import caregivers
from .terminal import printable


def send_tests(path: Path | None, urgent: bool, to: str | None) -> None:
    if path is None:
        raise InputError("give --config, since the database holds no addresses")
    config = load_config(path)
    people = caregivers(config)
    if not people:
        raise ConfigError(f"{path} names nobody to tell; add `notify.caregivers`")
    if to is not None and to not in people:
        raise InputError(f"there is no caregiver {to!r}; {suggestion(to, people)}")
    failed = 0
    for step, error in send_test(config, config.home_assistant and HomeAssistant(config.home_assistant), urgent, to):
        print(printable(f"{step.caregiver}, by {step.channel}: {f'FAILED: {error}' if error else 'sent'}"))
        failed += error is not None
    if failed:
        raise DeliveryError(f"{failed} of the channels failed")
    print("Sent is not yet delivered: ask each caregiver whether it arrived.")
