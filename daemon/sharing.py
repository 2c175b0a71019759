"""The home's links to the brokers in its config, and the record of them from which the page says what is shared."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..home.brokers import Broker
from ..home.config import Config
from ..home.errors import ConfigError
from ..store.database import Store
from ..store.service import Recipient, write_service
from .job_failures import JobFailures

if TYPE_CHECKING:
    from .broker_link import BrokerLink


class Sharing:
    def __init__(
        self, store: Store, failures: JobFailures, now: Callable[[], float], last_sign: Callable[[], float | None]
    ) -> None:
        self._store, self._failures, self._now, self._last_sign = store, failures, now, last_sign
        self._links: dict[Broker, BrokerLink] = {}
        self._followed: Config | None = None

    def follow(self, config: Config) -> None:
        """Only a broker whose settings have changed is connected afresh. It may wait for one that is slow to close."""
        if config is self._followed:
            return
        successors = {broker.place: broker for broker in config.mqtt}
        for broker in self._links.keys() - set(config.mqtt):
            self._links.pop(broker).stop(successors.get(broker.place))
        with self._store.writing() as connection:  # first, so that nothing is shared of which the page does not tell
            write_service(connection, recipients=[Recipient.of(broker) for broker in config.mqtt])
        errors = []
        for broker in config.mqtt:
            try:
                self._link(broker, config).home = config
            except ConfigError as error:  # the other brokers need not wait for it
                errors.append(error)
        if errors:
            raise errors[0]
        self._followed = config

    def close(self) -> None:
        while self._links:
            broker, link = self._links.popitem()
            link.stop(broker)

    def _link(self, broker: Broker, config: Config) -> BrokerLink:
        from .broker_link import BrokerLink  # and with it paho, which most homes do without

        if broker not in self._links:
            self._links[broker] = BrokerLink(broker, config, self._store, self._failures, self._now, self._last_sign)
        return self._links[broker]
