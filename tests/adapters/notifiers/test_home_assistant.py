import json

import pytest

from kettleon.adapters.home_assistant.client import HomeAssistant, RefusedError
from kettleon.adapters.notifiers.home_assistant import EVENT_TYPE, NotifyService
from kettleon.home.clock import MINUTE
from kettleon.home.messages import Button, DeliveryError, Message
from kettleon.home.settings import HomeAssistantSettings
from kettleon.store.database import Store
from support.fake_home_assistant import FakeHomeAssistant
from support.ha_up import RealHomeAssistant
from support.pipeline import rows
from support.post_office import PostOffice
from support.waiting import wait_until

ALERT = Message("Urgent", "{{ 1 + 1 }} has not moved.", urgent=True, buttons=(Button("acknowledge", 7, 0),))
BODY = f"{ALERT.body}\n\nTo answer, open the Kettleon page"
# An integration for the real Home Assistant, whose entities pass on what they are given as events.
PAGERS = """
from homeassistant.components.notify import NotifyEntity, NotifyEntityFeature

class Pager(NotifyEntity):
    def __init__(self, name, features=NotifyEntityFeature(0), available=True):
        self._attr_name, self._attr_supported_features, self._attr_available = name, features, available

    def send_message(self, message, title=None):
        self.hass.bus.fire("paged", {"name": self.name, "title": title, "message": message})

async def async_setup(hass, config):
    pagers = [Pager("chat", NotifyEntityFeature.TITLE), Pager("sms"), Pager("offline", available=False)]
    await hass.data["notify"].async_add_entities(pagers)
    return True
"""


def connected(server, token=None):
    return HomeAssistant(HomeAssistantSettings(url=server.url), token or server.token)


class Fussy(list):
    def call_service(self, domain, service, data):
        if "data" in data:
            raise RefusedError("priority must be a number", "invalid_format")
        self.append(data)


def test_a_service_that_rejects_the_phone_extras_gets_the_plain_text_but_a_phone_never_does():
    home_assistant, message = Fussy(), Message("Title", "Body", urgent=True)
    NotifyService(home_assistant, "notify.pushover", None).send(message)
    with pytest.raises(RefusedError):
        NotifyService(home_assistant, "notify.mobile_app_anna", None).send(message)
    assert home_assistant == [{"title": "Title", "message": "Body"}]


def test_a_channel_follows_its_integration_from_a_service_to_an_entity_and_fails_when_that_is_gone():
    with FakeHomeAssistant() as server:
        channel = NotifyService(connected(server), "notify.chat", None)
        server.notify_services.add("chat")
        server.add("notify.chat", "unknown", supported_features=1)
        channel.send(ALERT)
        server.notify_services.remove("chat")
        channel.send(ALERT)
        for state, complaint in (("unavailable", "unavailable"), (None, "no such")):
            server.set("notify.chat", state)
            with pytest.raises(DeliveryError, match=complaint):
                channel.send(ALERT)
    as_service, as_entity = server.service_calls
    assert as_service[1] == "chat"
    assert as_entity == ("notify", "send_message", {"entity_id": "notify.chat", "title": "Urgent", "message": BODY})


@pytest.mark.home_assistant
def test_real_notify_entities_get_the_whole_text_and_one_that_would_drop_it_silently_is_a_failure(tmp_path):
    integration = tmp_path / "custom_components" / "pagers"
    integration.mkdir(parents=True)
    (integration / "__init__.py").write_text(PAGERS)
    manifest = {"domain": "pagers", "name": "Pagers", "version": "1.0.0", "dependencies": ["notify"]}
    (integration / "manifest.json").write_text(json.dumps(manifest))
    with RealHomeAssistant(tmp_path, pagers={"pagers": {}}) as real, connected(real).connect() as listener:
        listener.command("subscribe_events", event_type="paged")
        client = connected(real, real.user_token)
        for name in ("notify.chat", "notify.sms"):
            NotifyService(client, name, None).send(ALERT)
        for name, complaint in (("notify.offline", "unavailable"), ("notify.nobody", "no such")):
            client.call_service("notify", "send_message", {"entity_id": name, "message": "Reported as sent"})
            with pytest.raises(DeliveryError, match=complaint):
                NotifyService(client, name, None).send(ALERT)
        listener.drain()
        paged = [event["data"] for event in listener.events()]
    assert paged == [
        {"name": "chat", "title": "Urgent", "message": BODY},
        {"name": "sms", "title": None, "message": f"Urgent\n{BODY}"},
    ]


@pytest.mark.home_assistant
def test_an_alert_falls_back_reaches_a_notify_service_and_is_answered_in_the_real_home_assistant(tmp_path):
    group = {"platform": "group", "name": "family", "services": [{"action": "persistent_notification"}]}
    caregivers = {"anna": {"channels": ["notify.mobile_app_lost", "notify.family"]}}
    text = "{{ 1 + 1 }} has not moved."
    with (
        RealHomeAssistant(tmp_path / "ha", phones={"notify": [group]}) as real,
        Store(tmp_path / "db", "create") as store,
    ):
        client = connected(real)
        office = PostOffice(store, client, caregivers=caregivers)
        with client.connect() as listener:
            for event_type in (EVENT_TYPE, "call_service", "mobile_app_notification_action"):
                listener.command("subscribe_events", event_type=event_type)
            office.raise_alert(message=text)
            office.wait(MINUTE, every=10)
            (shown,) = wait_until(lambda: listener.command("persistent_notification/get"))
            events = [event["data"] for event in listener.events()]
            (push,) = [event["service_data"]["data"] for event in events if event.get("service") == "family"]
            real.request("events/mobile_app_notification_action", {"action": push["actions"][0]["action"]})
            listener.drain()
            office.courier.on_action(listener.events()[-1]["data"]["action"], office.now)
    assert shown["message"].startswith(f"{text} (Raised ")
    assert (push["ttl"], push["priority"], push["push"]["sound"]["critical"]) == (0, "high", 1)
    assert [event["kind"] for event in events if event.get("state") == "raised"] == ["inactivity"]
    assert rows(store.path, "SELECT answer FROM alerts") == [("acknowledge",)]
