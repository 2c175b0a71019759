"""A wrong clock loses nothing that is stored, raises no false alarm, and never strands the pipeline in the future."""

from datetime import UTC, datetime, timedelta
from threading import Event

import pytest

from kettleon.daemon.schedule import replan, scheduled
from kettleon.daemon.trusted_clock import ClockError, TrustedClock
from kettleon.home import gap_reasons as why
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.store import erasure
from kettleon.store.database import Store
from support.live import HALL, KITCHEN, live_home  # noqa: F401

YEAR = 365 * DAY


def results_lag(home):
    return home.time - home.status().clock


def has_trouble(home, words):
    home.settle()
    return any(words in problem for problem in home.status().problems)


@pytest.mark.parametrize("error", [40 * YEAR, 6 * HOUR, -6 * HOUR, -57 * YEAR])
def test_a_jump_of_this_machines_clock_alone_is_ignored(home, error):
    home.start()
    home.wait(2)
    home.error = error
    home.move(HALL)
    home.wait(12)
    assert (len(home.events()), home.gaps(), home.alerts()) == (2, [], [])
    assert 0 <= results_lag(home) < 2 * MINUTE


def test_a_brief_jump_of_both_clocks_leaves_no_trace_in_the_future(home):
    home.start()
    home.wait(2)
    home.error = home.their_error = 30 * YEAR
    home.server.set(HALL, "on")
    assert has_trouble(home, "has jumped")
    home.wait(3)
    home.error = home.their_error = 0
    home.connected()
    home.move(KITCHEN)
    home.wait(2)
    assert [sensor for _, sensor, _ in home.events()] == [KITCHEN, KITCHEN]
    assert home.gaps() == [(why.WRONG_CLOCK, 3)]
    assert 0 <= results_lag(home) < 2 * MINUTE


def test_when_both_clocks_are_put_right_the_skipped_time_is_a_gap_and_not_silence(home):
    home.start()
    home.move(HALL)
    home.wait(2)
    home.error = home.their_error = 30 * HOUR
    home.server.set(HALL, "on")
    assert has_trouble(home, "has jumped")
    home.wait(4, step=1)
    assert home.gaps() == [(why.WRONG_CLOCK, None)]
    home.wait(2, step=2)
    home.connected()
    home.wait(2)
    assert home.gaps() == [(why.WRONG_CLOCK, 30 * 60 + 6)]
    assert home.alerts() == []
    assert home.status().verdict == "fine"


def test_a_start_in_1970_is_blind_and_says_so_until_the_clock_is_set(home):
    home.start()
    home.wait(2)
    home.stop()
    home.error = home.their_error = -57 * YEAR
    home.start(connects=False)
    assert has_trouble(home, "far from the time")
    home.wait(40, step=2)
    assert [kind for kind, _ in home.alerts()] == ["blind"]
    home.error = home.their_error = 0
    home.connected()
    home.move(HALL)
    assert len(home.events()) == 2


def test_results_made_under_a_clock_that_ran_ahead_can_be_erased(home):
    home.start()
    home.move(HALL)
    home.wait(2)
    home.stop()
    home.error = home.their_error = 20 * HOUR
    home.start()
    home.move(KITCHEN)
    home.wait(2)
    home.stop()
    home.error = home.their_error = 0
    assert home.status().verdict == "stopped"
    with Store(home.path) as store:
        erasure.erase_future(store, home.time)
    home.start()
    home.wait(2)
    assert [sensor for _, sensor, _ in home.events()] == [HALL, HALL]
    assert home.status().verdict == "fine"


def test_a_first_start_on_a_clock_that_is_not_set_is_refused():
    with pytest.raises(ClockError, match="not set"):
        TrustedClock(None, wall=lambda: 12.0)


def test_jobs_go_on_after_the_wall_clock_steps_back_and_do_not_pile_up_after_it_steps_forward():
    ran = Event()
    with scheduled({lambda: ran.set(): 60}) as scheduler:
        (job,) = scheduler.get_jobs()
        job.modify(next_run_time=datetime.now(UTC) + timedelta(hours=3))  # as it is left by a step back
        replan(scheduler)
        assert ran.wait(30)
        assert len(job._get_run_times(datetime.now(UTC) + timedelta(days=9000))) == 1
