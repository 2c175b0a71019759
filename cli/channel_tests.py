"""Sends a test message to caregivers, or a test check-in to the home, and says how each channel took it."""

from __future__ import annotations

import time
from collections.abc import Mapping
from pathlib import Path

from ..adapters.config_file import load_config
from ..adapters.home_assistant.check_in import play
from ..adapters.home_assistant.client import HomeAssistant
from ..daemon.alert_sender import send_test
from ..daemon.config_in_use import OTHER_CONFIG, use_of
from ..home.check_ins import TEST_WORDS
from ..home.errors import ConfigError, InputError
from ..home.messages import Attempt, DeliveryError, Step
from ..home.spelling import suggestion
from ..rules.delivery.notifications import caregivers
from ..store import outbox
from ..store.database import Store
from .terminal import printable


def send_tests(path: Path | None, urgent: bool, to: str | None, database: Path | None = None) -> None:
    if path is None:
        raise InputError("give --config, since the database holds no addresses")
    config = load_config(path)
    people = caregivers(config)
    if not people:
        raise ConfigError(f"{path} names nobody to tell; add `notify.caregivers`")
    if to is not None and to not in people:
        raise InputError(f"there is no caregiver {to!r}; {suggestion(to, people)}")
    errors: dict[Step, str | None] = {}
    for step, error in send_test(config, config.home_assistant and HomeAssistant(config.home_assistant), urgent, to):
        print(printable(f"{step.caregiver}, by {step.channel}: {f'FAILED: {error}' if error else 'sent'}"), flush=True)
        errors[step] = error
    database = database or config.database
    use = use_of(config, database) if database else "no service"
    if use == "other":
        raise ConfigError(OTHER_CONFIG)
    if database and use == "same":
        with Store(database) as store:
            record_working(store, errors)
    if failed := sum(error is not None for error in errors.values()):
        raise DeliveryError(f"{failed} of the channels failed")
    print("Sent is not yet delivered: ask each caregiver whether it arrived.")
    if not config.notify.caregivers:
        print("The config names no caregiver, so alerts reach no phone; add one under `notify.caregivers`.")
    if use == "no service":
        print("No service is running on this config's database, so no real alert would be sent.")


def play_test(path: Path | None) -> None:
    if path is None:
        raise InputError("give --config, since the database does not say how to reach Home Assistant")
    config = load_config(path)
    if config.check_in is None or config.home_assistant is None:
        raise ConfigError(f"{path} has no `{'home_assistant' if config.check_in else 'check_in'}`; add it")
    errors = play(HomeAssistant(config.home_assistant), config.check_in, TEST_WORDS)
    for entity, error in errors.items():
        print(printable(f"{entity}: {f'FAILED: {error}' if error else 'played'}"))
    if failed := sum(error is not None for error in errors.values()):
        raise DeliveryError(f"{failed} of the speakers and lights failed")
    print("Played is not yet noticed: ask whether it can be heard or seen from where they sit.")


def record_working(store: Store, errors: Mapping[Step, str | None]) -> None:
    """So that a channel that failed earlier is no longer said to be failing."""
    with store.writing() as connection:
        for step in (step for step, error in errors.items() if error is None):
            outbox.add_attempt(connection, Attempt("test", None, time.time(), step, 0, None))
