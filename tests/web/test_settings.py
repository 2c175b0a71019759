"""The settings pages over a real config file and service, whose jobs are not started."""

import re
import sys
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest

from kettleon.adapters.config_file import load_config
from kettleon.cli.service_config import ConfigWatch
from kettleon.cli.setup.installation import RunningInstallation
from kettleon.daemon import config_in_use
from kettleon.daemon.service import open_service
from kettleon.home.errors import ConfigError
from kettleon.store.database import Store
from kettleon.store.logins import Logins
from kettleon.web.server import serving
from kettleon.web.settings.handler import PAGES
from support.fake_home_assistant import FakeHomeAssistant
from support.installed import log_in, open_tab
from support.page import client_of
from support.receivers import webhook

SECRET = "json://127.0.0.1:9/hunter2"
HALL, PILLS, NEW = "binary_sensor.hall", "binary_sensor.pills", "binary_sensor.new_motion"
CONFIG = f"""\
# Ours.
timezone: UTC
database: home.db
home_assistant: {{url: "URL", token_file: token}}
web: {{port: 0}}
residents:
  mum: {{name: Mum}}  # upstairs
  dad: {{name: Dad}}
rooms: {{hall: {{kind: hall, owner: dad}}}}
sensors:
  {HALL}: {{kind: motion, room: hall}}
  {PILLS}: {{kind: item, object: pillbox, owner: dad}}
alerts:
  missed:
    pills: {{sensors: [{PILLS}], by: "10:00", resident: dad}}
notify:
  heartbeat_url: http://127.0.0.1:9/hunter2
  caregivers:
    anna: {{channels: ["{SECRET}", notify.mobile_app_phone]}}
"""


@pytest.fixture
def home(tmp_path):
    with ExitStack() as stack:
        server = stack.enter_context(FakeHomeAssistant())
        for entity in (HALL, PILLS, NEW):
            server.add(entity, device_class="motion")
        (tmp_path / "token").write_text(server.token)
        (path := tmp_path / "config.yaml").write_text(CONFIG.replace("URL", server.url))
        watch = ConfigWatch(path, None)
        store = stack.enter_context(Store(watch.setup.database, "create"))
        service = stack.enter_context(open_service(watch.setup.config, store, watch.setup.home_assistant))
        stack.callback(lambda: service.listener.stop())
        home = SimpleNamespace(server=server, path=path, take_up=service.reconfigure, logins=Logins.beside(store.path))
        installation = RunningInstallation(watch, store, lambda: watch.reload(home.take_up))
        home.url = stack.enter_context(serving(store, watch.setup.config.web, installation=installation))
        home.client = stack.enter_context(client_of(home.url))
        log_in(home.client, f"join?token={home.logins.invite('Anna', 'manage', 4e9)}")
        home.open = lambda page=None, **query: open_tab(home.client, page, **query)
        home.in_use, home.text = lambda: watch.setup.config, path.read_text()
        yield home


def test_a_saved_change_is_in_the_file_and_in_use_and_nothing_else_moves(home):
    assert "Saved, and in use." in home.open("residents", key="mum").send(name="Mary").text
    assert home.path.read_text() == home.text.replace("name: Mum", "name: Mary")
    assert home.in_use().resident_name("mum") == "Mary"
    assert home.path.with_name("config.yaml.previous").read_text() == home.text


def test_no_page_shows_a_secret_and_saving_each_as_it_is_changes_nothing(home):
    entries = [("caregivers", "anna"), ("missed", "pills"), ("sensors", HALL), ("residents", "mum")]
    forms = [home.open(page) for page in ("home", "connection", "delivery", "limits", "check-ins", "whose", "found")]
    forms += [home.open(page, key=key) for page, key in entries]
    for tab in (*forms, *map(home.open, (None, *PAGES))):
        assert tab.reply.status_code == 200
        assert "hunter2" not in tab.reply.text
        assert home.server.token not in tab.reply.text
    assert all("Nothing was changed." in tab.send().text for tab in forms)
    assert home.path.read_text() == home.text


@pytest.mark.parametrize(
    ("page", "key", "field", "typed", "words"),
    [
        ("home", None, "timezone", "Europe/Lundon", "Europe/London"),
        ("home", None, "phone", "ring me", "as it is dialled"),
        ("home", None, "name", "a\N{RIGHT-TO-LEFT OVERRIDE}b", "cannot be shown"),
        ("limits", None, "overstay_minutes", "2", "5"),
        ("limits", None, "night_from", "05:00", "“Night ends” are the same time"),
        ("delivery", None, "heartbeat_url", "healthchecks", "https://"),
        ("delivery", None, "heartbeat_url", "http://127.0.0.1:9/mistyped", "could not be reached"),
        ("caregivers", "anna", "url", "nothing://known", "cannot be used"),
        ("caregivers", "anna", "channels", [], "at least one way"),
        ("missed", "pills", "days", [], "at least one"),
        ("residents", "mum", "name", "dad", "resident has this name"),
        ("sensors", HALL, "threshold", "high", "a number"),
        ("connection", None, "token", "a-wrong-token", "rejected the token"),
    ],
)
def test_a_wrong_value_is_refused_beside_its_field_and_kept(home, page, key, field, typed, words):
    refused = home.open(page, **({"key": key} if key else {})).send({field: typed})
    assert refused.reply.status_code == 400
    assert words in refused.errors[field]
    assert refused.fields[field] == ([typed] if typed else [])
    assert home.path.read_text() == home.text


def test_two_peoples_changes_to_different_fields_both_stand(home):
    first, second = home.open("home"), home.open("home")
    first.send(name="Elm Road")
    home.path.write_text(home.path.read_text() + "pets: [cat]  # by hand\n")
    second.send(address="1 Elm Road")
    saved = home.in_use()
    assert (saved.name, saved.address, saved.pets) == ("Elm Road", "1 Elm Road", ("cat",))


def test_a_change_to_the_same_field_is_replaced_only_knowingly(home):
    first, second = home.open("home"), home.open("home")
    first.send(name="Elm Road")
    refused = second.send(name="Oak Lane")
    assert ("“Elm Road”" in refused.errors["name"], home.in_use().name) == (True, "Elm Road")
    refused.send()
    assert home.in_use().name == "Oak Lane"


def test_a_double_tap_adds_once_and_a_stale_tab_revives_nothing(home):
    adding = home.open("visits", key="")
    assert all("Saved" in adding.send(key="Carer", at="08:30").text for _ in range(2))
    assert "already a visit" in home.open("visits", key="").send(key="carer", at="09:00").errors["key"]
    stale = home.open("visits", key="Carer")
    assert "Removed." in home.open("visits", key="Carer").send(do="remove").text
    assert "removed or renamed meanwhile" in stale.send(minutes="30").text
    assert home.in_use().visits == {}


def test_a_caregivers_hidden_url_outlasts_a_change_and_can_be_dropped(home):
    home.open("caregivers", key="anna").send(key="Anna B", daily_note="09:00")
    [(name, caregiver)] = home.in_use().notify.caregivers.items()
    assert (name, caregiver.channels[0].get_secret_value()) == ("Anna B", SECRET)
    home.open("caregivers", key="Anna B").send(channels=["notify.mobile_app_phone"])
    home.open("delivery").send({"keep heartbeat_url": []})
    assert "hunter2" not in home.path.read_text()


def test_a_test_message_says_which_channel_failed(home):
    with webhook() as hook:
        home.open("caregivers", key="anna").send(channels=[], url=f"json://{hook.address}")
        assert "anna, by json #1: sent" in home.open("caregivers").send(do="test").text
        hook.status = 500
        assert "anna, by json #1: failed" in home.open("caregivers").send(do="test").text
    assert len(hook.requests) == 2


def test_a_heartbeat_that_answers_is_saved(home):
    with webhook() as hook:
        assert "Saved" in home.open("delivery").send(heartbeat_url=f"http://{hook.address}/beat").text
    assert hook.requests == [("/beat", None)]


def test_quiet_hours_go_off_and_on_again(home):
    home.open("delivery").send(quiet=[], start="21:00")
    assert home.in_use().notify.quiet_hours is None
    assert "no effect" in home.open("delivery").send(start="21:00").errors["quiet"]
    home.open("delivery").send(quiet="true")
    assert str(home.in_use().notify.quiet_hours.start) == "22:00:00"


def test_moving_out_frees_what_was_theirs_and_the_last_resident_stays(home):
    home.open("residents", key="dad").send(do="remove")
    saved = home.in_use()
    assert (saved.rooms["hall"].owner, saved.sensors[PILLS].owner, saved.alerts.missed) == (None, None, {})
    assert "needs a resident" in home.open("residents", key="mum").send(do="remove").text


@pytest.mark.parametrize(
    ("page", "key", "words"),
    [("caregivers", "anna", "reach nobody"), ("rooms", "hall", "its sensors"), ("sensors", PILLS, "“pills”")],
)
def test_what_is_needed_cannot_be_removed(home, page, key, words):
    assert words in home.open(page, key=key).send(do="remove").text
    assert home.path.read_text() == home.text


def test_the_last_sensor_of_people_cannot_be_removed_or_made_something_else(home):
    for page, key in (("missed", "pills"), ("sensors", PILLS)):
        home.open(page, key=key).send(do="remove")
    for change in ({"do": "remove"}, {"kind": "temperature"}):
        assert "nobody could be watched" in home.open("sensors", key=HALL).send(change).text
    assert load_config(home.path).sensors[HALL].kind == "motion"


def test_a_new_sensor_is_offered_and_can_be_put_in_a_new_room(home):
    home.open("rooms", key="").send(name="Back room", kind="living")
    assert "1 new sensor" in home.open("sensors").text
    home.open("found").send({f"use {NEW}": "true", f"room {NEW}": "back_room"})
    assert home.in_use().room_kind(home.in_use().sensors[NEW]) == "living"
    assert "new sensor" not in home.open("sensors", key=NEW).send(do="remove").text


def test_a_replacement_takes_over_the_place_the_history_and_the_rules(home):
    home.open("sensors", key=PILLS).send(successor=NEW)
    saved = home.in_use()
    assert (saved.sensors[NEW].object, saved.sensors[NEW].formerly) == ("pillbox", (PILLS,))
    assert saved.alerts.missed["pills"].sensors == (NEW,)


def test_a_sensor_that_was_not_guessed_can_be_added_by_its_id(home):
    home.server.add("input_boolean.tea")
    assert "no such entity" in home.open("sensors", key="").send(key="input_boolean.te", kind="item").errors["key"]
    home.open("sensors", key="").send(key="input_boolean.tea", kind="item")
    assert "input_boolean.tea" in home.in_use().sensors


def test_the_saved_token_is_sent_to_no_other_address_and_another_home_is_refused(home):
    with FakeHomeAssistant() as other:
        assert "needs its token" in home.open("connection").send(url=other.url).errors["token"]
        assert other.paths == []
        assert "may be another" in home.open("connection").send(url=other.url, token=other.token).errors["url"]
    home.open("connection").send(token=home.server.user_token)
    assert home.in_use().home_assistant.token_file.read_text().strip() == home.server.user_token


def test_a_change_that_the_service_refuses_is_taken_back(home):
    def refuse(*_):
        raise ConfigError("it will not do")

    home.open("home").send(name="Elm Road")
    before, home.take_up = home.path.read_text(), refuse
    assert "It will not do" in home.open("residents", key="mum").send(do="remove").text
    assert "It will not do" in home.open("connection").send(token=home.server.user_token).text
    assert (home.path.read_text(), home.path.with_name("config.yaml.previous").read_text()) == (before, home.text)
    assert not home.path.with_suffix(".token").exists()


def test_with_home_assistant_down_other_settings_work_and_choices_are_kept(home):
    offered = home.open("found")
    home.server.stop()
    assert "some choices are missing" in (caregiver := home.open("caregivers", key="anna")).text
    assert "Saved" in caregiver.send(receives="info").text
    assert len(home.in_use().notify.caregivers["anna"].channels) == 2
    waiting = offered.send({f"use {NEW}": "true"})
    assert waiting.reply.status_code == 503
    home.server.restart()
    waiting.send()
    assert NEW in home.in_use().sensors


def test_a_broken_or_missing_file_is_named_and_not_overwritten(home):
    tab = home.open("home")
    home.path.write_text(home.text + "pest: cat\n")
    assert "line 20" in tab.send(name="Elm Road").text
    home.path.unlink()
    assert "goes on with the settings that it had" in tab.send(name="Elm Road").text
    assert not home.path.exists()


@pytest.mark.parametrize("role", [None, "view", "answer"])
def test_only_a_manager_sees_or_changes_settings_on_loopback_too(home, role):
    tab = home.open("home")
    with client_of(home.url) as tab.client:
        if role:
            log_in(tab.client, f"join?token={home.logins.invite('Ben', role, 4e9)}")
        assert tab.send(name="Mine").reply.status_code == 403
        assert {open_tab(tab.client, page).reply.status_code for page in (None, "states", "checks")} == {403}
    assert home.path.read_text() == home.text


def test_a_withdrawn_login_cannot_save_an_open_form(home):
    tab = home.open("home")
    home.logins.withdraw("Anna", confirmed=True)
    assert tab.send(name="Mine").reply.status_code == 403
    assert home.path.read_text() == home.text


def test_names_stay_text(home):
    name = '<b>"x": {y} #z'
    listed = home.open("caregivers", key="anna").send(key=name)
    assert (list(home.in_use().notify.caregivers), "<b>" in listed.reply.text) == ([name], False)


def test_hundreds_of_sensors_can_be_added_at_once(home):
    keys = [f"binary_sensor.motion_{number}" for number in range(200)]
    for key in keys:
        home.server.add(key, device_class="motion")
    home.open("found").send({f"use {key}": "true" for key in keys})
    assert len(home.in_use().sensors) == 202


def test_no_page_tells_anyone_to_run_a_command(home, monkeypatch):
    monkeypatch.setattr(config_in_use, "TIMEOUT", 0)
    monkeypatch.setitem(sys.modules, "pycrfsuite", None)
    home.path.write_text(home.text.replace("port: 0", "password_file: lost") + "recognition: {model: crf}\n")
    with closing(config_in_use.ConfigInUse(home.in_use().database)) as in_use:
        in_use.record(home.in_use())
        said = home.open("checks").text + home.open("home").send(name="Elm Road").text
    home.path.write_text("")
    with pytest.raises(ConfigError, match="is empty") as emptied:  # which becomes a problem on Now
        load_config(home.path)
    assert all(words in said for words in ("a different config", "cannot read", "Labels teach nothing"))
    assert not re.search(r"kettleon [a-z]|pip install", said + str(emptied.value))
