"""Home Assistant's notify services and entities, the companion app's buttons and critical alerts, and the event bus."""

from __future__ import annotations

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any, Protocol

from ...home.messages import DeliveryError, Message, without_buttons
from ..home_assistant.client import RefusedError
from ..home_assistant.queries import notify_entities

if TYPE_CHECKING:
    from ..home_assistant.client import Connection

EVENT_TYPE = "kettleon_alert"
# Without `ttl` and `priority`, Android holds a push until the phone wakes, and without `importance` it shows no banner.
# A channel keeps the importance of its first push, but the app sounds no channel of another name on a silenced phone.
CRITICAL = {
    "ttl": 0,
    "priority": "high",
    "channel": "alarm_stream",
    "importance": "high",
    "push": {"sound": {"name": "default", "critical": 1, "volume": 1.0}, "interruption-level": "critical"},
}


class Connectable(Protocol):
    def connect(self) -> AbstractContextManager[Connection]: ...

    def call_service(self, domain: str, service: str, data: dict[str, Any], /) -> object: ...

    def fire_event(self, event_type: str, data: dict[str, Any], /) -> object: ...


class NotifyService:
    """With no service of its name it tries the entity, so a config outlasts an integration's move to entities."""

    def __init__(self, home_assistant: Connectable | None, name: str, page_url: str | None) -> None:
        self._home_assistant, self._service, self._page_url = home_assistant, name.removeprefix("notify."), page_url
        self._entity = NotifyEntity(home_assistant, name, page_url)

    def send(self, message: Message) -> None:
        call = _connected(self._home_assistant).call_service
        text = {"title": message.title, "message": message.body}
        try:
            call("notify", self._service, {**text, "data": self._extras(message)})
        except RefusedError as refusal:
            if refusal.code == "not_found":
                self._entity.send(message)
            elif self._service.startswith("mobile_app_"):
                raise
            else:  # any other service may be a group of phones, which needs the extras, or one that rejects them
                call("notify", self._service, text)

    def _extras(self, message: Message) -> dict[str, Any]:
        if self._service == "persistent_notification":
            return {"notification_id": message.tag} if message.tag else {}
        actions = [
            {"action": button.action, "title": button.title} | ({"behavior": "textInput"} if button.takes_note else {})
            for button in message.buttons
        ]
        # A tap opens `url` on iOS and `clickAction` on Android.
        extras = {"tag": message.tag, "actions": actions, "url": self._page_url, "clickAction": self._page_url}
        return {key: value for key, value in extras.items() if value} | (CRITICAL if message.urgent else {})


class NotifyEntity:
    """It takes only a message and perhaps a title: no buttons, and nothing that rings a silenced phone."""

    def __init__(self, home_assistant: Connectable | None, name: str, page_url: str | None) -> None:
        self._home_assistant, self._name, self._page_url = home_assistant, name, page_url

    def send(self, message: Message) -> None:
        home_assistant = _connected(self._home_assistant)
        # `send_message` reports success for an entity that is missing or unavailable, so that is asked first.
        with home_assistant.connect() as connection:
            state = notify_entities(connection).get(self._name)
        if state is None:
            raise DeliveryError("Home Assistant has no such notify service or entity; choose another in Settings")
        if not state.available:
            raise DeliveryError("the notify entity is unavailable; check its integration in Home Assistant")
        title, body = message.title, without_buttons(message, self._page_url)
        text = {"title": title, "message": body} if state.shows_titles else {"message": f"{title}\n{body}"}
        home_assistant.call_service("notify", "send_message", {"entity_id": self._name, **text})


class EventBus:
    def __init__(self, home_assistant: Connectable | None) -> None:
        self._home_assistant = home_assistant

    def send(self, message: Message) -> None:
        actions = {f"{button.kind}_action": button.action for button in message.buttons}
        _connected(self._home_assistant).fire_event(EVENT_TYPE, {**(message.facts or {}), **actions})


def _connected(home_assistant: Connectable | None) -> Connectable:
    if home_assistant is None:
        raise DeliveryError("there is no connection to Home Assistant; check it in Settings")
    return home_assistant
