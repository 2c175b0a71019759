"""One connection to an MQTT 5 broker, which mends itself on a thread of its own. No call but `close` ever waits."""

from __future__ import annotations

import ssl
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from paho.mqtt.client import Client, MQTTMessage, MQTTMessageInfo
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode
from paho.mqtt.subscribeoptions import SubscribeOptions

from ..home.brokers import BrokerAccess
from ..home.errors import ConfigError, KettleonError, log_failure
from ..home.shared_status import LARGEST_MESSAGE, OFFLINE, topic

KEEP_ALIVE = 30  # seconds; the broker sends the will after one and a half of these in silence
LONGEST_PAUSE = 30  # seconds between two attempts to connect
FAREWELL_TIMEOUT = 3  # seconds
_ENVELOPE = 512  # bytes of a packet that are not its payload


class BrokerError(KettleonError):
    """The text is stored and logged, so it never holds a password."""


class Received(NamedTuple):
    topic: str
    payload: bytes
    retained: bool


def tls_context(broker: BrokerAccess) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=broker.ca_file)
    except OSError as error:
        raise ConfigError(f"mqtt: cannot use the `ca_file` {broker.ca_file}: {error.strerror}") from None


class BrokerConnection:
    """The broker keeps no session, so nothing that was sent during a break arrives after it."""

    def __init__(
        self, broker: BrokerAccess, topics: Sequence[str], on_message: Callable[[Received], object], is_home: bool
    ) -> None:
        """A home leaves a will, and sees `retained` on all that was sent so; others, only on what had been kept."""
        self.session = 0  # another number for each connection, and 0 between two
        self.error: BrokerError | None = None  # why there is no connection, or no subscription
        self.refusal: BrokerError | None = None  # of a message; whoever sends it again clears this
        self._sessions = 0
        self._last_sent: MQTTMessageInfo | None = None
        self._on_message = on_message
        options = SubscribeOptions(qos=0, noLocal=True, retainAsPublished=is_home)
        self._subscriptions = [(each, options) for each in topics]
        name = f"kettleon-{broker.id}" if is_home else ""
        client = self._client = Client(CallbackAPIVersion.VERSION2, name, protocol=MQTTProtocolVersion.MQTTv5)
        if broker.is_encrypted:
            client.tls_set_context(tls_context(broker))
        if broker.username or broker.password:
            password = broker.password.get_secret_value() if broker.password else None
            client.username_pw_set(broker.username or broker.id, password)
        if is_home:
            client.will_set(topic(broker.id, "availability"), OFFLINE, qos=1, retain=True)
        client.reconnect_delay_set(1, LONGEST_PAUSE)
        client.on_connect, client.on_connect_fail = self._connected, self._unreachable
        client.on_subscribe, client.on_disconnect = self._subscribed, self._disconnected
        client.on_publish, client.on_message = self._published, self._received
        properties = Properties(PacketTypes.CONNECT)
        properties.MaximumPacketSize = LARGEST_MESSAGE + _ENVELOPE  # the broker drops anything larger
        client.connect_async(*broker.address, KEEP_ALIVE, clean_start=True, properties=properties)

    def start(self) -> None:
        self._client.loop_start()

    def retain(self, name: str, payload: str, seconds: int | None = None) -> None:
        """The broker keeps it for that long. An empty payload removes what it had kept."""
        properties = Properties(PacketTypes.PUBLISH)
        if seconds:
            properties.MessageExpiryInterval = seconds
        self._last_sent = self._client.publish(name, payload, qos=1, retain=True, properties=properties)

    def send(self, name: str, payload: str) -> None:
        """At most once: it is never sent again after a break, when it could be out of date."""
        self._client.publish(name, payload)

    def close(self) -> None:
        if self.session and self._last_sent:
            with suppress(RuntimeError):  # the connection has just broken
                self._last_sent.wait_for_publish(FAREWELL_TIMEOUT)
        self._client.disconnect()
        self._client.loop_stop()

    def _connected(self, client: Client, _data: Any, _flags: Any, reason: ReasonCode, _properties: Any) -> None:
        if reason.is_failure:
            self.error = BrokerError(f"the broker refused the login ({reason}); check `username` and `password`")
        else:
            self.error = None
            client.subscribe(self._subscriptions)

    def _subscribed(self, _client: Client, _data: Any, _id: int, reasons: list[ReasonCode], _properties: Any) -> None:
        """Only now has paho sent again what the last connection left over, which must not overwrite anything newer."""
        if any(reason.is_failure for reason in reasons):
            self.error = BrokerError("the broker refused a subscription; check its access list")
        self._sessions += 1
        self.session = self._sessions

    def _unreachable(self, _client: Client, _data: Any) -> None:
        cause = sys.exception()  # paho calls this while it handles the error, and passes none
        if isinstance(cause, ssl.SSLCertVerificationError):
            self.error = BrokerError(f"the broker's certificate is not trusted ({cause.verify_message})")
        else:
            self.error = BrokerError("the broker cannot be reached")

    def _disconnected(self, *_: Any) -> None:
        if self.session or not self.error:
            self.error = BrokerError("the broker cannot be reached")
        self.session = 0

    def _published(self, _client: Client, _data: Any, _id: int, reason: ReasonCode, _properties: Any) -> None:
        if reason.is_failure:
            self.refusal = BrokerError(f"the broker refused a message ({reason}); check `id` against its access list")

    def _received(self, _client: Client, _data: Any, message: MQTTMessage) -> None:
        try:
            self._on_message(Received(message.topic, bytes(message.payload), bool(message.retain)))
        except Exception as error:  # it would end paho's thread, and with it every attempt to connect
            log_failure("Taking a message from the broker", error)
