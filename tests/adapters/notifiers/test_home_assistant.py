import pytest

from kettleon.adapters.home_assistant.client import HomeAssistant
from kettleon.adapters.home_assistant.errors import RefusedError
from kettleon.adapters.notifiers.home_assistant import EVENT_TYPE, NotifyService
from kettleon.home.clock import MINUTE
from kettleon.home.messages import Message
from kettleon.home.service_settings import HomeAssistantSettings
from kettleon.store.database import Store
from support.ha_up import RealHomeAssistant
from support.pipeline import rows
from support.post_office import PostOffice
from support.waiting import wait_until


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


@pytest.mark.home_assistant
def test_an_alert_falls_back_reaches_a_notify_service_and_is_answered_in_the_real_home_assistant(tmp_path):
    group = {"platform": "group", "name": "family", "services": [{"action": "persistent_notification"}]}
    caregivers = {"anna": {"channels": ["notify.mobile_app_lost", "notify.family"]}}
    text = "{{ 1 + 1 }} has not moved."
    with (
        RealHomeAssistant(tmp_path / "ha", phones={"notify": [group]}) as real,
        Store(tmp_path / "db", "create") as store,
    ):
        client = HomeAssistant(HomeAssistantSettings(url=real.url), real.token)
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
    assert shown["message"] == text
    assert (push["ttl"], push["priority"], push["push"]["sound"]["critical"]) == (0, "high", 1)
    assert [event["kind"] for event in events if event.get("state") == "raised"] == ["inactivity"]
    assert rows(store.path, "SELECT answer FROM alerts") == [("acknowledge",)]
