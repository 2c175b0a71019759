"""The one module that uses `homeassistant-api`, and what can go wrong with it, by cause."""

from __future__ import annotations

import json
import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from http import HTTPMethod
from typing import Any

import niquests
from homeassistant_api import Client, WebsocketClient
from homeassistant_api.errors import HomeassistantAPIError, RequestTimeoutError, UnauthorizedError
from urllib3.exceptions import HTTPError

from ...home.clock import MINUTE
from ...home.errors import KettleonError
from ...home.settings import HomeAssistantSettings
from .tokens import HOW_TO_GET_ONE, find_token, is_supervisor

QUIET = 5.0  # seconds without a message before Home Assistant is asked whether it is still there
QUIET_SPELLS = 4  # in a row, after which it is taken to be frozen
COMMAND_SPELLS = 12  # for a command that is still at work while pings are answered
REJECTION_HOLDS = 15 * MINUTE  # Home Assistant is not asked again for this long after it has rejected the token

Message = dict[str, Any]


class HomeAssistantError(KettleonError):
    """It cannot be reached, or the connection broke."""


class NotAnsweringError(HomeAssistantError):
    """The connection is open, but nothing comes: Home Assistant is frozen, or the network is."""


class TokenRejectedError(HomeAssistantError):
    """Each attempt shows the household a warning and counts toward a ban, so it must not be repeated fast."""


class RefusedError(HomeAssistantError):
    """It answered a command with an error."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


class HomeAssistant:
    """Where it is, and how to get in. Threads may share it: each call takes a connection of its own."""

    def __init__(self, settings: HomeAssistantSettings, token: str | None = None, quiet: float = QUIET) -> None:
        self.settings = settings
        self._token = token or find_token(settings)
        self._quiet = quiet
        self._rejected_until = -math.inf

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        socket = _Socket(socket_address(self.settings.url), self._token, self._session())
        try:
            with self._logging_in():
                socket.__enter__()
            yield Connection(self.settings.url, socket, self._quiet)
        finally:
            socket.close()

    def call_service(self, domain: str, service: str, data: Mapping[str, Any]) -> None:
        with self.connect() as connection:
            connection.command("call_service", domain=domain, service=service, service_data=data)

    def fire_event(self, event_type: str, data: Mapping[str, Any]) -> None:
        """Needs an administrator's token."""
        with self.connect() as connection:
            connection.command("fire_event", event_type=event_type, event_data=data)

    def set_states(self, states: Mapping[str, tuple[str, Mapping[str, Any]]]) -> None:
        """Only for an administrator's token: with any other, Home Assistant reports a failed login."""
        with self._logging_in(), self._session() as session:
            client = Client(f"{self.settings.url}/api", self._token, session=session)
            client.global_request_kwargs["verify"] = session.verify
            for entity, (state, attributes) in states.items():
                body = {"state": state, "attributes": attributes}
                client.request(f"states/{entity}", method=HTTPMethod.POST, json=body)

    def synthesise(self, voice: str, words: str) -> bool:
        """Whether a text-to-speech entity made the sound, which Home Assistant then keeps for whoever plays it."""
        with self._logging_in(), self._session() as session:
            url, patience = self.settings.url, COMMAND_SPELLS * self._quiet
            session.headers["Authorization"] = f"Bearer {self._token}"
            made = session.post(f"{url}/api/tts_get_url", json={"engine_id": voice, "message": words})
            if not made.ok:
                return False
            sound = session.get(f"{url}/{made.json()['path'].lstrip('/')}", timeout=patience)
            return sound.ok and bool(sound.content)

    @contextmanager
    def _logging_in(self) -> Iterator[None]:
        if time.monotonic() >= self._rejected_until:
            with _explained(self.settings.url):
                try:
                    yield
                    return
                except UnauthorizedError:
                    self._rejected_until = time.monotonic() + REJECTION_HOLDS
        raise TokenRejectedError(f"Home Assistant at {self.settings.url} rejected the token; {HOW_TO_GET_ONE}")

    def _session(self) -> niquests.Session:
        # A check for revoked certificates would call a host outside the home.
        session = niquests.Session(
            timeout=self._quiet, disable_http2=True, disable_http3=True, revocation_configuration=None
        )
        session.trust_env = False  # the token goes to the configured address, never to a proxy or by a redirect
        session.max_redirects = 0
        session.verify = str(self.settings.ca_file) if self.settings.ca_file else True
        return session


class Connection:
    """One websocket, read by one thread. Events that arrive while a command waits are kept for `events`."""

    def __init__(self, url: str, socket: _Socket, quiet: float) -> None:
        self.wanted: Callable[[Message], bool] = lambda event: True
        self._url, self._socket, self._quiet = url, socket, quiet
        self._events: list[Message] = []

    def close(self) -> None:
        """Another thread may call it, to end a wait."""
        self._socket.close()

    @property
    def greeted_at(self) -> float | None:
        """Home Assistant's clock as the connection opened, to the second."""
        return self._socket.date

    def command(self, kind: str, **data: Any) -> Any:
        with _explained(self._url):
            reply = self._await(self._socket.send(kind, **data))
        if not reply["success"]:
            code, reason = reply["error"]["code"], reply["error"]["message"]
            raise RefusedError(f"Home Assistant refused `{kind}`: {reason}", code)
        return reply["result"]

    def wait(self) -> None:
        """Until a wanted event is here, or for one quiet spell at most."""
        deadline = time.monotonic() + self._quiet
        with _explained(self._url), suppress(niquests.ReadTimeout):
            while not self._events and time.monotonic() < deadline:
                self._read()

    def drain(self) -> None:
        """Reads all that Home Assistant has sent so far. It answers in order, so a ping's answer marks the end."""
        with _explained(self._url):
            self._await(self._socket.send("ping"))

    def events(self) -> list[Message]:
        """Hands over those that have been read. They outlast a broken connection."""
        events, self._events = self._events, []
        return events

    def _await(self, number: int) -> Message:
        deadline, spells = time.monotonic() + COMMAND_SPELLS * self._quiet, 0
        while spells < QUIET_SPELLS and time.monotonic() < deadline:
            try:
                message = self._read()
            except niquests.ReadTimeout:
                spells += 1
                self._socket.send("ping")
                continue
            if message["id"] == number:
                return message
            spells = 0
        raise NotAnsweringError(f"Home Assistant at {self._url} is not answering")

    def _read(self) -> Message:
        message = self._socket.read()
        if message["type"] == "event" and self.wanted(message["event"]):
            self._events.append(message["event"])
        return message


class _Socket(WebsocketClient):
    def __init__(self, url: str, token: str, session: niquests.Session) -> None:
        super().__init__(url, token, session=session)
        self.date: float | None = None
        session.hooks["response"].append(self._note_date)

    def send(self, msg_type: str, *, include_id: bool = True, **data: Any) -> int:
        for table in (self._event_responses, self._result_responses, self._ping_responses):
            table.clear()
        return super().send(msg_type, include_id=include_id, **data)

    def read(self) -> Message:
        payload = self._ws.next_payload()
        if payload is None:
            raise ConnectionResetError("it closed the connection")
        return json.loads(payload)

    _recv = read

    def close(self) -> None:
        with suppress(OSError, HTTPError, AttributeError):  # it may be broken, or never have opened
            self._ws.close()
        self._session.close()

    def _note_date(self, response: Any, **_: object) -> None:
        with suppress(KeyError, ValueError):
            self.date = parsedate_to_datetime(response.headers["date"]).timestamp()


def socket_address(url: str) -> str:
    return f"{url}/websocket" if is_supervisor(url) else f"{url}/api/websocket"


@contextmanager
def _explained(url: str) -> Iterator[None]:
    """The library's own messages may quote a whole reply, so none is passed on."""
    try:
        yield
    except niquests.exceptions.SSLError:
        raise HomeAssistantError(
            f"no trusted TLS connection to {url}; check that it is https, or set `home_assistant.ca_file`"
        ) from None
    except (niquests.ReadTimeout, RequestTimeoutError):
        raise NotAnsweringError(f"Home Assistant at {url} is not answering") from None
    except niquests.TooManyRedirects:
        raise HomeAssistantError(f"{url} redirects elsewhere; give the address that it leads to") from None
    except niquests.HTTPError as error:
        status = error.response.status_code if error.response is not None else "an error"
        raise HomeAssistantError(f"{url} answered with HTTP {status}; is it Home Assistant's own address?") from None
    except (OSError, HTTPError):
        raise HomeAssistantError(f"no connection to Home Assistant at {url}; check that it runs there") from None
    except (HomeassistantAPIError, ValueError, KeyError, TypeError):
        raise HomeAssistantError(f"{url} did not answer as Home Assistant does") from None
