import pytest

from kettleon.adapters.notifiers.apprise_url import AppriseUrl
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
    assert "open http://kettleon.test or run: kettleon alerts acknowledge 12" in mail.get_content()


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
