"""The doctor's check of each MQTT broker. It publishes nothing."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ...daemon.config_in_use import use_of
from ...home.brokers import Broker
from ...home.check import Check, guarded
from ...home.config import Config
from ...home.shared_status import topic

TIMEOUT = 10  # seconds


def examine_brokers(config: Config, database: Path) -> Iterator[Check]:
    """A running service reports its own connections, and a second one with its login could displace them."""
    is_running = bool(config.mqtt) and use_of(config, database) != "no service"
    for broker in config.mqtt:
        if not is_running:
            yield from guarded("sharing", _log_in(broker))
        what = "each resident's activity and room, as well as the" if broker.discovery else "the"
        how = "" if broker.is_encrypted else ", with no encryption"
        yield Check("note", "sharing", f"{broker.title} is sent {what} status, alerts and daily measures{how}.")


def _log_in(broker: Broker) -> Iterator[Check]:
    from ...adapters.mqtt import BrokerConnection

    connection = BrokerConnection(broker, [topic(broker.id, "answer")], lambda _: None, is_home=False)
    connection.start()
    with closing(connection):
        deadline = time.monotonic() + TIMEOUT
        while not (connection.session or connection.error) and time.monotonic() < deadline:
            time.sleep(0.05)
        problem = connection.error or (None if connection.session else "the broker does not answer")
    if problem:
        yield Check("FAILED", "sharing", f"{broker.title}: {problem}.")
    else:
        yield Check("ok", "sharing", f"{broker.title} accepts the connection.")
