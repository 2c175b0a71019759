"""The overview beside a real Mosquitto. Homes are simulated, except where the fixture `home` is one."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from kettleon.daemon import broker_link, overview
from kettleon.home.alerts import Alert
from kettleon.home.shared_status import LARGEST_MESSAGE
from kettleon.store.alerts import raise_alert
from kettleon.store.moments import from_text, to_text
from support.live import live_home  # noqa: F401
from support.mosquitto import Mosquitto
from support.overview import alert, open_desk, status
from support.pipeline import rows
from support.receivers import webhook
from support.waiting import wait_until

ELM, OAK = "kettleon/elm/status", "kettleon/oak/status"


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path / "broker") as broker:
        yield broker


@pytest.fixture
def hook():
    with webhook() as hook:
        yield hook


@pytest.fixture
def desk(tmp_path, broker, hook):
    people = {name: {"channels": [f"json://{hook.address}/{name}"]} for name in ("anna", "ben")}
    all_day = {"start": "00:00", "end": "23:59"}
    with open_desk(tmp_path, broker, notify={"caregivers": people, "quiet_hours": all_day}) as desk:
        yield desk


@pytest.fixture
def calling(home, broker, desk, monkeypatch):
    """The real home `elm`, with an urgent alert that the overview shows."""
    monkeypatch.setattr(broker_link, "LOOK_EVERY", 0.05)
    home.settings |= {"name": "Elm Road", "mqtt": broker.settings("elm", answers=True, name="Sunrise Care")}
    home.start()
    home.wait(2)
    with home.store.writing() as connection:
        raise_alert(connection, Alert(home.time, "automation:help", "automation", "urgent", "Help."), deliver=True)
    return form_for(desk.until("elm", "urgent")["status"]["alerts"][0], home="elm")


def form_for(shown, **more):
    return {"alert": shown["id"], "raised_at": int(from_text(shown["raised_at"])), **more}


def told(hook):
    return [(path, body["alert"]["state"], body["alert"]["message"]) for path, body in hook.requests]


def test_homes_stand_in_order_of_need(tmp_path, broker):
    seen = {"acknowledged_at": to_text(time.time()), "answered_by": "Anna"}
    homes = {
        "urgent": status("Z", "urgent", alert()),
        "silent": status("Y", "stopped"),
        "urgent_answered": status("X", "urgent", alert(**seen)),
        "impaired": status("W", "a verdict of a later release"),
        "notice": status("V", "attention", alert("notice")),
        "attention": status("U", "attention", alert("notice", **seen)),
        "changed": status("T", ended_alerts=[alert(resolved_at=to_text(time.time()))]),
        "reduced": status("S", "reduced"),
        "fine": status("R"),
    }
    client = broker.client()
    for name, said in {**homes, "not-listed": status("Q")}.items():
        client.publish(f"kettleon/{name}/status", said, retain=True)
    with open_desk(tmp_path, broker, sorted(homes)) as desk:
        wait_until(lambda: all(home["status"] for home in desk.homes().values()))
        assert [(name, home["need"]) for name, home in desk.homes().items()] == [(name, name) for name in homes]
        text = desk.client.get("").text
    assert sorted(homes, key=lambda name: text.index(f'id="home-{name}"')) == list(homes)
    assert all(words in text for words in ("An urgent alert in 2 homes", "Anna</strong> is dealing", "What changed"))


def test_an_answer_reaches_the_home_once_and_everyone_sees_who_gave_it(calling, desk, home):
    desk.join("Priya", homes=["elm"])
    assert "Priya (Sunrise Care)</strong> is dealing" in desk.post("answer", **calling, note="On my way").text
    desk.join("Tom")
    assert "nothing was changed" in desk.post("answer", **calling).text  # from a stale tab
    assert rows(home.path, "SELECT author, note FROM answer_rows") == [("Priya (Sunrise Care)", "On my way")]
    assert rows(desk.store.path, "SELECT * FROM alerts") == []


def test_a_note_from_a_stale_tab_is_kept_and_the_alert_stays_the_first_ones(calling, desk, home):
    desk.join("Priya")
    desk.post("answer", **calling)
    desk.join("Tom")
    assert "only your note was saved" in desk.post("answer", **calling, note="She is at the dentist").text
    said = "SELECT answered_by, note FROM alerts WHERE kind = 'automation'"
    assert rows(home.path, said) == [("Priya (Sunrise Care)", "She is at the dentist")]


def test_a_second_tap_while_the_home_is_slow_gets_the_reply_to_the_first(desk, broker, monkeypatch):
    client, taps, answer = broker.client(), [], desk.overview.answer
    monkeypatch.setattr(overview, "REPLY_TIMEOUT", 60)
    monkeypatch.setattr(desk.overview, "answer", lambda *given: (taps.append(given), answer(*given)))
    client.publish(ELM, status("Elm Road", "urgent", said := alert()))
    desk.until("elm", "urgent")
    with ThreadPoolExecutor() as fingers:
        replies = [fingers.submit(desk.post, "answer", **form_for(said, home="elm")) for _ in range(2)]
        wait_until(lambda: len(taps) == 2)
        desk.homes()  # by the time that this is served, both are waiting
        client.publish("kettleon/elm/reply", {"ticket": "t"})
    assert [reply.result().status_code for reply in replies] == [200, 200]


def test_only_a_login_with_every_home_can_silence_the_alert_of_a_lost_broker(desk, broker):
    broker.stop()
    wait_until(lambda: not desk.is_connected)
    desk.wait(6)
    form = form_for(desk.client.get("homes.json").json()["broker_alert"])
    desk.join("Olga", homes=["oak"])
    assert "I will deal with it" not in desk.post("answer", **form).text
    desk.join("Tom")
    desk.post("answer", **form)
    assert rows(desk.store.path, "SELECT author FROM answer_rows") == [("Tom",)]


def test_an_answer_that_the_home_does_not_confirm_is_not_called_given(desk, broker, monkeypatch):
    monkeypatch.setattr(overview, "REPLY_TIMEOUT", 0.3)
    broker.client().publish(ELM, status("Elm Road", "urgent", said := alert()))
    desk.until("elm", "urgent")
    reply = desk.post("answer", **form_for(said, home="elm"))
    assert (reply.status_code, "has not confirmed" in reply.text) == (400, True)
    assert desk.homes()["elm"]["need"] == "urgent"


def test_a_login_sees_and_answers_only_its_own_homes(calling, desk, home, broker):
    home.stop()
    wait_until(lambda: desk.homes()["elm"]["silence"])
    desk.wait(6)
    offline = form_for(desk.homes()["elm"]["offline_alert"])
    desk.join("Olga", homes=["oak"])
    assert list(desk.homes()) == ["oak"]
    assert not any("Elm Road" in desk.client.get(page).text for page in ("", "homes.json", "people"))
    assert "not one of your homes" in desk.post("answer", **calling).text
    assert "nothing was changed" in desk.post("answer", **offline).text
    desk.join("Vic", "view")
    assert "I will deal with it" not in desk.client.get("").text
    assert desk.post("answer", **offline).status_code == 403
    desk.client.cookies.clear()
    assert {desk.client.get(page).url.path for page in ("", "homes.json")} == {"/login"}
    assert rows(desk.store.path, "SELECT * FROM answer_rows") == rows(home.path, "SELECT * FROM answer_rows") == []


def test_a_home_that_goes_offline_is_told_of_at_any_hour_escalated_and_ended(desk, broker, hook):
    def keep_talking(minutes):
        desk.overview.watch()
        desk.ahead += minutes * 60
        client.publish(OAK, status("Oak", summary=str(desk.ahead)))
        wait_until(lambda: desk.homes()["oak"]["status"]["summary"] == str(desk.ahead))
        desk.wait(0)

    client = broker.client()
    client.publish(OAK, status("Oak"))
    client.publish(ELM, status("Elm Road"))
    client.publish("kettleon/elm/availability", "offline")
    wait_until(lambda: "gone offline" in str(desk.homes()["elm"]["silence"]))
    keep_talking(4)
    assert told(hook) == []
    keep_talking(2)
    ((path, _, words),) = told(hook)
    assert (path, words.startswith("Nothing is known of Elm Road (elm). It has gone offline")) == ("/anna", True)
    keep_talking(24 * 60)
    assert ("/ben", "raised", words) in told(hook)
    desk.join("Ben", homes=["elm"])
    assert "Ben</strong> is dealing" in desk.post("answer", **form_for(desk.homes()["elm"]["offline_alert"])).text
    client.publish(ELM, status("Elm Road"))
    desk.until("elm", "fine")
    desk.wait(0)
    assert {path for path, state, _ in told(hook) if state == "resolved"} == {"/anna", "/ben"}


def test_a_home_that_is_stale_or_was_never_heard_raises_an_alert(desk, broker, hook):
    broker.client().publish(ELM, status("Elm Road"))
    desk.until("elm", "fine")
    desk.wait(4)
    desk.wait(5)
    assert [words.split(". ")[1] for *_, words in told(hook)] == [
        "It has stopped reporting",
        "Nothing has been heard from it",
    ]


def test_an_old_retained_status_is_not_taken_for_the_present(tmp_path, broker):
    client = broker.client()
    client.publish(ELM, status("Elm Road", time=to_text(time.time() - 3600)), retain=True)
    client.publish("kettleon/elm/availability", "online", retain=True)
    with open_desk(tmp_path, broker) as desk:
        wait_until(lambda: desk.homes()["elm"]["status"])
        assert desk.homes()["elm"]["need"] == "silent"


def test_a_lost_broker_is_one_alert_and_all_is_right_once_it_is_back(calling, desk, broker, hook):
    broker.stop()
    wait_until(lambda: not desk.is_connected)
    desk.wait(30)
    assert [words for *_, words in told(hook)] == ["The overview hears no home, because the broker cannot be reached."]
    assert "cannot be answered until it is back" in desk.client.get("").text
    broker.start()
    wait_until(lambda: not desk.homes()["elm"]["silence"])
    desk.wait(0)
    assert [state for _, state, _ in told(hook)] == ["raised", "resolved"]
    assert "is dealing" in desk.post("answer", **calling).text


@pytest.mark.parametrize(
    "payload",
    [
        b"\xff\xfe",
        "[" * 5000,
        {"name": "Elm Road"},
        status("Elm Road", "urgent", alert(raised_at="0001-01-01T00:00:00Z")),
        status("Elm Road", "urgent", *[alert()] * 21),
    ],
    ids=["bytes", "deep", "no verdict", "ancient", "too many"],
)
def test_a_status_that_cannot_be_read_is_never_shown_as_fine(desk, broker, payload):
    client = broker.client()
    client.publish(ELM, status("Elm Road"))
    desk.until("elm", "fine")
    client.publish(ELM, payload)
    assert "cannot be read" in desk.until("elm", "silent")["silence"]
    assert desk.client.get("").status_code == 200


def test_what_a_home_says_stays_text_and_within_the_limits(desk, broker):
    client, markup = broker.client(), "<script>alert(1)</script>\u202e\n"
    client.publish(OAK, status("Oak", padding="x" * 2 * LARGEST_MESSAGE))
    client.publish(ELM, status(markup * 50, "urgent", alert(message=markup * 500, note=markup), id="oak"))
    said = desk.until("elm", "urgent")["status"]
    assert (len(said["name"]), len(said["alerts"][0]["message"])) == (100, 600)
    text = desk.client.get("").text
    assert "<script>alert" not in text
    assert "\u202e" not in text
    assert desk.homes()["oak"]["status"] is None


@pytest.mark.browser
def test_the_morning_round_on_a_phone(calling, desk, page):
    page.goto(desk.invite("Priya"))
    page.get_by_role("button", name="Log in").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("An urgent alert in 1 home")
    card = page.locator("#home-elm")
    card.get_by_label("A note").fill("Ten minutes away")
    card.get_by_role("button", name="I will deal with it").click()
    expect(card).to_contain_text("Priya (Sunrise Care) is dealing with it")
    expect(card).to_contain_text("Ten minutes away")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
