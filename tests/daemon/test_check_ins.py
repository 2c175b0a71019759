"""Asking first, through the whole service."""

import pytest

from kettleon.home.check_ins import TEST_WORDS
from kettleon.home.clock import MINUTE
from kettleon.home.errors import InputError
from kettleon.store.answers import answer_alert
from kettleon.store.check_ins import read_test, request_test
from kettleon.store.progress import mark_changed
from support.live import HALL, KITCHEN, LiveHome
from support.pipeline import rows

SATELLITE = "assist_satellite.hall"
EVERYTHING = {"caregivers": {"anna": {"channels": ["notify.mobile_app_phone"], "receives": "info"}}}


class AskingHome(LiveHome):
    def work(self):
        super().work()
        if self.service:
            self.service.ask()

    def calls(self, domain):
        return [data["message"] for called, _, data in self.server.service_calls if called == domain]

    def wait_for(self, kind, step=4):
        for _ in range(600 // step):
            if found := rows(self.path, "SELECT message FROM alerts WHERE kind = ?", kind):
                return found[0][0]
            self.wait(step, step=step)
        raise AssertionError(f"no {kind}")


@pytest.fixture
def home(tmp_path):
    """Mum was last seen in the kitchen at nine."""
    with AskingHome(tmp_path, "2027-03-01T09:00Z", check_in={"speakers": [SATELLITE]}, notify=EVERYTHING) as home:
        home.settings["home_assistant"]["publish"] = False
        home.server.add(SATELLITE, "idle", supported_features=1)
        home.start()
        home.move(HALL, KITCHEN, HALL, KITCHEN)
        yield home


def test_an_answer_ends_it_and_the_family_hears_nothing(home):
    words = home.wait_for("check_in")
    with home.store.writing() as connection, pytest.raises(InputError, match="only a sign of life"):
        answer_alert(connection, 1, "expected", home.time)
    home.move(HALL)
    home.wait(20)
    assert (home.calls("assist_satellite"), home.calls("notify")) == ([words], [])
    assert rows(home.path, "SELECT kind, substr(resolution, 1, 8) FROM alerts") == [("check_in", "Answered")]
    assert home.status().verdict == "fine"


def test_a_restart_and_a_rework_between_the_tries_change_nothing(home):
    words, asked_at = home.wait_for("check_in"), home.time
    home.stop()
    home.start()
    home.wait(2, step=1)
    with home.store.writing() as connection:
        mark_changed(connection, asked_at - 30 * MINUTE)
    assert "Mum did not respond to a check-in" in home.wait_for("inactivity", step=1)
    assert home.time - asked_at <= 11 * MINUTE
    assert home.calls("assist_satellite") == [words] * 2
    assert "did not respond" in home.calls("notify")[0]


def test_a_speaker_that_is_out_of_reach_is_a_problem_until_a_test_works_and_nobody_is_said_to_be_silent(home):
    home.server.set(SATELLITE, "unavailable")
    home.wait_for("check_in")
    assert f"on {SATELLITE}, it is unavailable" in home.status().problems[0]
    message = home.wait_for("inactivity")
    assert "could not be played" in message
    assert "respond" not in message
    home.server.set(SATELLITE, "idle")
    for _ in range(2):
        with home.store.writing() as connection:
            request_test(connection, home.time)
    home.wait(2, step=1)
    with home.store.reading() as connection:
        assert read_test(connection).errors == {SATELLITE: None}
    assert (home.calls("assist_satellite"), home.status().problems) == ([TEST_WORDS], [])


def test_a_test_that_no_service_took_up_is_not_played_later(home):
    home.wait(2)
    home.stop()
    home.start()
    with home.store.writing() as connection:
        request_test(connection, home.time)
    home.stop()
    home.wait(10)
    home.start()
    with home.store.writing() as connection, pytest.raises(InputError, match="not watching"):
        request_test(connection, home.time)
    home.wait(2)
    assert home.calls("assist_satellite") == []
