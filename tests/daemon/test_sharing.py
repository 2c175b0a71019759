"""A home beside a real Mosquitto."""

import json
import re
import subprocess
import sys

import pytest

from kettleon.adapters.config_file import load_config
from kettleon.daemon import broker_link
from kettleon.home.alerts import Alert, Measure
from kettleon.home.clock import DAY, HOUR, local
from kettleon.home.errors import ConfigError
from kettleon.home.shared_status import LARGEST_MESSAGE
from kettleon.store.alerts import raise_alert
from kettleon.store.answers import mode_ends, set_mode
from kettleon.store.measures import replace_measures
from support.live import HALL, KITCHEN, live_home  # noqa: F401
from support.mosquitto import Mosquitto, from_manual
from support.page import site_of
from support.pipeline import rows
from support.receivers import webhook
from support.waiting import wait_until

STATUS, AVAILABILITY, ANSWER, REPLY = (f"kettleon/elm/{name}" for name in ("status", "availability", "answer", "reply"))


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(broker_link, "LOOK_EVERY", 0.05)


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path / "own") as broker:
        yield broker


@pytest.fixture
def provider(tmp_path):
    with Mosquitto(tmp_path / "provider", guarded=True) as broker:
        yield broker


def start(home, *brokers, **settings):
    home.settings |= {"name": "Elm Road", "mqtt": list(brokers), **settings}
    home.start()
    home.move(HALL, KITCHEN)
    home.wait(2)


def raise_one(home, topic="alarm:pendant", severity="urgent", message="The SOS button was pressed."):
    with home.store.writing() as connection:
        raise_alert(connection, Alert(home.time, topic, "automation", severity, message), deliver=True)


def open_alert(client):
    return wait_until(lambda: client.json(STATUS).get("alerts"))[0]


def answer(client, alert, retain=False, **fields):
    """The error in the home's reply."""
    before = sum(topic == REPLY for topic, _ in client.heard)
    given = {"alert": alert["id"], "ticket": alert["ticket"], "answer": "acknowledge", "by": "Priya", **fields}
    client.publish(ANSWER, given, retain)
    wait_until(lambda: sum(topic == REPLY for topic, _ in client.heard) > before)
    return client.json(REPLY)["error"]


def answers(home):
    return rows(home.path, "SELECT kind, author, note FROM answer_rows ORDER BY id")


def test_a_provider_is_given_the_status_but_no_movements_while_the_homes_own_broker_has_both(broker, provider, home):
    theirs, ours = provider.client("overview"), broker.client()
    start(home, broker.settings("elm", discovery=True), provider.settings("elm"))
    with home.store.writing() as connection:
        yesterday = local(home.time - DAY, home.config.zone).date()
        measures = [
            Measure(yesterday, "mum", "wake_time", 10.5, 1, 7, 8),
            Measure(yesterday, "mum", "meals", 3, 1, 2, 3),
        ]
        replace_measures(connection, home.time - 1, {int(home.time): measures})
    home.time += broker_link.LONGEST_SILENCE  # with no tick, which would work the measures out afresh
    wait_until(lambda: theirs.json("kettleon/elm/measures").get("measures"))
    wait_until(lambda: ours.json("kettleon/elm/entities").get("mum_getting_up", {}).get("state") == "10:30")

    assert theirs.latest.keys() == {STATUS, AVAILABILITY, "kettleon/elm/measures"}
    assert (theirs.json(STATUS)["name"], theirs.json(STATUS)["verdict"]) == ("Elm Road", "fine")
    assert {(each["in_words"], each["stands_out"]) for each in theirs.json("kettleon/elm/measures")["measures"]} == {
        ("Getting up: 10:30 (usually 07:00 to 08:00)", True),
        ("Meals: 3 (usually 2 to 3)", False),
    }
    resident, entities = home.status().residents[0], ours.json("kettleon/elm/entities")
    assert (entities["mum_activity"]["state"], entities["mum_room"]["state"]) == (resident.activity, resident.room)
    assert entities["last_sign_of_life"]["state"].startswith("2027-03-01T07:0")
    assert not re.search("binary_sensor|kitchen|hall", str(theirs.heard))
    assert "binary_sensor" not in str(ours.heard)


def test_the_page_says_who_is_given_what(broker, provider, home):
    start(home, broker.settings("elm", discovery=True), provider.settings("elm", name="Sunrise <Care>"))
    with site_of(home.path) as site:
        ours, theirs = site.get("").text.partition('id="sharing"')[2].split("<li>")[1:3]
        assert all(words in ours for words in ("in which room", "away mode", "not encrypted"))
        assert all(words in theirs for words in ("Sunrise &lt;Care&gt;", "do not see where", "cannot answer"))
        assert not any(words in theirs for words in ("in which room", "not encrypted", "secret"))
        home.reconfigure(mqtt=[])
        home.work()
        assert 'id="sharing"' not in site.get("").text


def test_an_answer_is_stored_with_its_author_and_cannot_be_replayed(provider, home):
    client = provider.client("overview")
    start(home, provider.settings("elm", answers=True, name="Sunrise Care"))
    raise_one(home)
    alert = open_alert(client)
    assert answer(client, alert, answer="snooze") is None
    assert "since you saw it" in answer(client, alert, answer="snooze")
    example = json.loads(from_manual("json")) | {"alert": alert["id"], "ticket": open_alert(client)["ticket"]}
    assert answer(client, alert, **{k: v for k, v in example.items() if k != "alert"}) is None
    author = "Priya (Sunrise Care)"
    assert answers(home) == [("snooze", author, None), ("acknowledge", author, "On my way")]
    assert (open_alert(client)["answered_by"], open_alert(client)["note"]) == (author, "On my way")


def test_an_answer_passes_the_pages_checks(broker, home):
    client = broker.client()
    start(home, broker.settings("elm", answers=True))
    raise_one(home)
    assert "has to be confirmed" in answer(client, open_alert(client), answer="expected")
    assert "the note has 600 characters" in answer(client, open_alert(client), note="x" * 600)
    assert answer(client, open_alert(client), by=" ").startswith("by: ")
    assert answer(client, open_alert(client), answer="away").startswith("answer: ")
    assert answers(home) == []
    assert answer(client, open_alert(client), answer="expected", confirmed=True) is None
    assert [kind for kind, *_ in answers(home)] == ["expected"]


def test_a_retained_answer_is_refused_when_it_is_sent_and_after_a_restart(broker, home):
    client = broker.client()
    start(home, broker.settings("elm", answers=True))
    raise_one(home)
    assert "retained" in answer(client, open_alert(client), retain=True)
    home.stop()
    client.heard.clear()
    home.start()
    home.work()
    wait_until(lambda: REPLY in dict(client.heard))
    assert "retained" in client.json(REPLY)["error"]
    assert answers(home) == []


def test_by_default_no_answer_is_taken(broker, home):
    client = broker.client()
    start(home, broker.settings("elm"))
    raise_one(home)
    alert = open_alert(client)
    assert alert["ticket"] is None
    assert "takes no answers" in answer(client, alert, ticket="guess")
    assert answers(home) == []


@pytest.mark.parametrize("settings", [{"answers": True}, {"discovery": True, "answers": False}])
def test_modes_cannot_be_set_by_a_provider_or_without_answers(broker, home, settings):
    client = broker.client()
    start(home, broker.settings("elm", **settings))
    raise_one(home)
    alert = open_alert(client)
    client.publish("kettleon/elm/away", "ON")
    assert answer(client, alert, ticket="only to be sure that it has read this far")
    assert answers(home) == []
    assert not [topic for topic in client.latest if "/switch/" in topic or "/button/" in topic]


def test_a_switch_ignores_a_retained_command_and_never_shortens_a_mode(broker, home):
    client = broker.client()
    client.publish("kettleon/elm/visitors", "ON", retain=True)
    start(home, broker.settings("elm", discovery=True))
    wait_until(lambda: STATUS in client.latest)
    week = int(home.time) + 7 * DAY
    with home.store.writing() as connection:
        set_mode(connection, "away", home.time, week)
    client.publish("kettleon/elm/away", "ON")
    assert answer(client, {"id": 1, "ticket": "only to be sure that it has read this far"})
    with home.store.reading() as connection:
        assert [mode_ends(connection, mode, home.time + HOUR) for mode in ("away", "visitors")] == [week, None]


def test_a_frozen_or_absent_broker_delays_no_alert_and_all_is_right_once_it_is_back(broker, home):
    with webhook() as hook:
        notify = {"caregivers": {"anna": {"channels": [f"json://{hook.address}/"]}}}
        start(home, broker.settings("elm", answers=True), notify=notify)
        client = broker.client()
        wait_until(lambda: STATUS in client.latest)
        broker.freeze()
        raise_one(home, message="First")
        home.work()
        broker.stop()
        wait_until(lambda: "the broker cannot be reached" in str(home.status().problems))
        raise_one(home, "alarm:smoke", message="Second")
        home.work()
    facts = [body["alert"] for _, body in hook.requests]
    assert [(each["message"], each["severity"], each["home"]) for each in facts] == [
        (message, "urgent", "Elm Road") for message in ("First", "Second")
    ]
    broker.start()
    client = broker.client()
    wait_until(lambda: client.latest.get(AVAILABILITY) == "online" and not home.status().problems)
    assert [alert["message"] for alert in client.json(STATUS)["alerts"]] == ["Second", "First"]
    assert "kettleon/elm/measures" in client.latest
    assert answer(client, open_alert(client)) is None


@pytest.mark.parametrize(
    ("mistake", "problem"),
    [
        ({"password": "wrong secret"}, "refused the login"),
        ({"ca_file": None}, "certificate is not trusted"),
        ({"ca_file": "/no/such/file"}, "cannot use the `ca_file`"),
        ({"id": "oak", "username": "elm"}, "refused a message"),
        ({"discovery": True}, "refused a message"),
    ],
)
def test_the_status_says_why_a_broker_will_not_do(provider, home, mistake, problem):
    client = provider.client("overview")
    start(home, provider.settings("elm") | mistake)
    wait_until(lambda: problem in str(home.status().problems))
    assert "secret" not in str(home.status().problems)
    assert not [topic for topic in client.latest if "oak" in topic or "entities" in topic]


def test_with_the_manuals_access_list_a_home_can_neither_write_nor_read_anothers_topics(provider, home):
    overview = provider.client("overview")
    start(home, provider.settings("elm", answers=True))
    raise_one(home)
    alert = open_alert(overview)
    oak = provider.client("oak", client_id="kettleon-elm")
    assert not oak.publish(STATUS, {"name": "Elm Road", "verdict": "fine"}, retain=True)
    assert not oak.publish(ANSWER, {"alert": alert["id"], "ticket": alert["ticket"], "answer": "snooze", "by": "Oak"})
    assert oak.publish("kettleon/oak/status", {"name": "Oak", "verdict": "fine"})
    wait_until(lambda: "kettleon/oak/status" in overview.latest)
    assert (overview.json(STATUS)["verdict"], answers(home), oak.heard) == ("urgent", [], [])
    assert (AVAILABILITY, "offline") not in overview.heard


def test_what_the_config_stops_sharing_is_taken_back(broker, home):
    client = broker.client()
    client.publish("homeassistant/sensor/kettleon_elm/gran_room/config", "{}", retain=True)  # from an earlier run
    start(home, broker.settings("elm", discovery=True), residents={"mum": {}, "dad": {}})
    wait_until(lambda: "dad_room" in str(client.latest.keys()) and "gran" not in str(client.latest))
    home.reconfigure(residents={"mum": {}})
    home.work()
    wait_until(lambda: "dad" not in str(client.latest))
    home.reconfigure(mqtt=broker.settings("elm"))
    home.work()
    wait_until(lambda: len(client.latest) == 3 and client.latest[AVAILABILITY] == "online")
    home.reconfigure(mqtt=[])
    home.work()
    wait_until(lambda: not client.latest)


def test_a_stopped_service_leaves_its_status_and_says_offline(broker, home):
    client = broker.client()
    start(home, broker.settings("elm"))
    wait_until(lambda: client.latest.get(AVAILABILITY) == "online")
    home.stop()
    later = broker.client()
    wait_until(lambda: later.latest.get(AVAILABILITY) == "offline" and later.json(STATUS))


def test_a_pipeline_that_has_stopped_is_not_passed_off_as_fine(broker, home):
    client = broker.client()
    start(home, broker.settings("elm", discovery=True))
    wait_until(lambda: client.json(STATUS).get("verdict") == "fine")
    home.time += 6 * 60
    wait_until(lambda: client.json("kettleon/elm/entities").get("status", {}).get("state") == "stopped")
    assert client.json(STATUS)["verdict"] == "stopped"
    assert client.json("kettleon/elm/entities")["mum_activity"]["state"] is None


def test_many_long_alerts_stay_within_the_limit_and_the_urgent_one_is_kept(broker, home):
    client = broker.client()
    start(home, broker.settings("elm"))
    raise_one(home, message="Help")
    for number in range(30):
        raise_one(home, f"automation:{number}", "notice", '"\x00🫖' * 2000)
    wait_until(lambda: client.json(STATUS).get("more_alerts") == 11)
    assert open_alert(client)["message"] == "Help"
    assert len(client.latest[STATUS].encode()) < LARGEST_MESSAGE / 2


def test_paho_is_not_loaded_without_mqtt():
    script = "import sys, kettleon.cli.service; sys.exit('paho' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(
    ("written", "problem"),
    [
        ("{url: 'mqtts://broker.test', id: elm, discovery: true}", None),
        ("[{url: 'mqtt://a.test', id: elm}, {url: 'mqtt://b.test', id: elm}]", None),
        ("[{url: 'mqtt://a.test', id: elm}, {url: 'mqtt://A.test:1883', id: elm}]", "same `url` and `id`"),
        ("{url: broker.test, id: elm}", "address in full"),
        ("{url: 'mqtt://a..test', id: elm}", "empty or overlong part"),
        ("{url: 'mqtt://elm:hunter2@broker.test', id: elm}", "a login goes in `username` and `password`"),
        ("{url: 'mqtt://broker.test', id: 'elm/#'}", "letters, digits"),
        ("{url: 'mqtt://broker.test', id: elm, ca_file: ca.crt}", "mqtts://"),
        ("{url: 'mqtt://broker.test'}", "id: is missing"),
    ],
)
def test_the_config_takes_one_broker_or_several_and_explains_a_mistake(tmp_path, written, problem):
    (path := tmp_path / "config.yaml").write_text(f"mqtt: {written}")
    if problem is None:
        assert len(load_config(path).mqtt) == written.count("url")
    else:
        with pytest.raises(ConfigError, match=problem) as error:
            load_config(path)
        assert "hunter2" not in str(error.value)
