import pytest
from apprise.plugins.pushover import NotifyPushover

from kettleon.adapters.notifiers.apprise_url import URGENT_OPTIONS, AppriseUrl
from kettleon.home.errors import ConfigError
from kettleon.home.messages import Button, DeliveryError, Message
from support.receivers import mail_server, webhook

ALERT = Message("Urgent: Zoë", "<b>Zoë</b> & co have not moved.", True, "tag", (Button("acknowledge", 12, 0),))


def test_a_mail_arrives_with_users_text_as_text_and_says_how_to_answer():
    with mail_server() as box:
        AppriseUrl(box.url, "here", "http://kettleon.test").send(ALERT)
    (mail,) = box.mails
    assert (mail["subject"], mail["to"]) == (ALERT.title, "anna@family.test")
    assert mail.get_content_type() == "text/plain"
    assert ALERT.body in mail.get_content()
    assert "open http://kettleon.test" in mail.get_content()


def test_users_text_is_escaped_where_the_url_asks_for_html():
    with mail_server() as box:
        AppriseUrl(f"{box.url}&format=html", "here", None).send(ALERT)
    assert "&lt;b&gt;" in box.mails[0].get_body(["html"]).get_content()


def test_a_mail_server_that_refuses_is_an_error():
    with mail_server() as box:
        box.reply = "451 Try again later"
        with pytest.raises(DeliveryError):
            AppriseUrl(box.url, "here", None).send(ALERT)


def test_a_webhook_is_given_the_title_the_text_and_the_gravity():
    with webhook() as hook:
        AppriseUrl(f"json://{hook.address}/alerts", "here", None).send(ALERT)
    ((path, body),) = hook.requests
    assert (path, body["title"], body["type"]) == ("/alerts", ALERT.title, "failure")
    assert body["message"].startswith(ALERT.body)


@pytest.mark.parametrize(
    ("scheme", "fields"),
    [("json", {"alert": {"id": 3, "message": "Help"}}), ("form", {"alert_id": "3", "alert_message": "Help"})],
)
def test_a_webhook_is_given_an_alerts_fields_beside_those_of_its_url(scheme, fields):
    with webhook() as hook:
        channel = AppriseUrl(f"{scheme}://{hook.address}/?:site=elm", "here", None)
        channel.send(ALERT._replace(facts={"id": 3, "message": "Help"}))
        channel.send(ALERT._replace(facts=None))
    (_, first), (_, second) = hook.requests
    assert first == second | fields != second
    assert (second["site"], second["title"]) == ("elm", ALERT.title)


@pytest.mark.parametrize("options", ["", "?optional=yes"])
def test_a_webhook_that_refuses_is_an_error(options):
    with webhook() as hook:
        hook.status = 503
        with pytest.raises(DeliveryError):
            AppriseUrl(f"json://{hook.address}/{options}", "here", None).send(ALERT)


def test_a_url_that_cannot_work_is_refused_at_the_start_without_being_quoted():
    with pytest.raises(ConfigError, match=r"^anna's second: ") as error:
        AppriseUrl("nonesuch://hunter2", "anna's second", None)
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    ("url", "field", "ordinary", "urgent"),
    [
        ("ntfy://{}/family?mode=private", "X-Priority", None, "max"),
        ("ntfy://{}/family?mode=private&priority=low", "X-Priority", "low", "max"),
        ("gotify://{}/token", "priority", 5, 10),
        ("bark://{}/device", "level", None, "critical"),
        ("pover://user@token", "priority", "0", "2"),
    ],
)
def test_only_an_urgent_message_arrives_with_the_highest_priority(url, field, ordinary, urgent, monkeypatch):
    with webhook() as hook:
        monkeypatch.setattr(NotifyPushover, "notify_url", f"http://{hook.address}/")
        channel = AppriseUrl(url.format(hook.address), "here", None)
        for message in (Message("Note", "Body"), ALERT, Message("Over", "Body")):
            channel.send(message)
    fields = [{**headers, **body} for headers, (_, body) in zip(hook.headers, hook.requests, strict=True)]
    assert [each.get(field) for each in fields] == [ordinary, urgent, ordinary]


def test_apprise_understands_every_services_option_for_urgency():
    """It ignores one that it does not know. Nothing is sent."""
    urls = [
        "bark://127.0.0.1/key", "gotify://127.0.0.1/token", "jira://key/@user", f"join://{'a' * 32}/{'b' * 32}",
        "lametric://key@127.0.0.1", "https://ntfy.sh/topic", "opsgenie://key/@user", f"prowl://{'a' * 40}",
        "pover://user@token", f"psafers://{'a' * 20}", "spush://token", "smseagle://token@127.0.0.1/15551234567",
        "wirepusher://key",
    ]  # fmt: skip
    channels = [AppriseUrl(url, url, None) for url in urls]
    raised = {type(each._urgent).__name__ for each in channels if each._urgent.url() != each._ordinary.url()}
    assert raised == URGENT_OPTIONS.keys()
