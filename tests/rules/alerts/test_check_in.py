"""Asking first, in the pipeline. `lived` stands in for the service, which reports what it has played."""

import numpy as np
import pytest

from kettleon.daemon.pipeline import Inputs, Outcome, Pipeline
from kettleon.home.alerts import Answer
from kettleon.home.check_ins import ASKING_TIME, RETRY_AFTER
from kettleon.home.clock import DAY, HOUR, MINUTE, tick_floor
from kettleon.home.events import Events, Gap
from kettleon.rules.alerts.check_in import ASSUMED_ANSWER_RATE, CheckIn
from kettleon.rules.alerts.inactivity_timeout.hazard import WAITS, best_wait, best_waits_with_asking
from kettleon.rules.alerts.inactivity_timeout.life_tables import LifeTables
from kettleon.rules.alerts.rule import Rule
from kettleon.rules.alerts.rule_runner import RuleRunner
from support.cottage import BED, Cottage, endings
from support.pipeline import raised

SPEAKER = {"speakers": ["media_player.kitchen"]}


def lived(cottage, until, answers=(), live_since=0, step=None, gaps=()):
    events = Events.of(cottage.events)
    pipeline, whole = Pipeline(cottage.home, tick_floor(events.time[0]), recognising=False), Outcome()
    while pipeline.clock < tick_floor(until):
        end = min(tick_floor(until), pipeline.clock + (step or 365 * DAY))
        outcome = pipeline.advance(Inputs(events, gaps, answers, live_since=live_since), end)
        assert not outcome.failures
        whole.alerts += outcome.alerts
    return whole


def replayed(cottage, until, **others):
    return lived(cottage, until, live_since=np.inf, **others)


def played(question, tries=2):
    times = (question.time + 10 + n * (RETRY_AFTER + 10) for n in range(tries))
    return [Answer(time, "played", question.topic, raised_at=question.time) for time in times]


def collapse(days=3, hour=10, room="kitchen", extra=None, **description):
    cottage = Cottage(extra, **description).days(days)
    return cottage, cottage.stop(days - 1, hour, room) + 14 * HOUR


def alarms(outcome):
    return raised(outcome, "inactivity", "not_up")


@pytest.fixture(scope="module")
def unasked():
    (alarm,) = raised(lived(*collapse()))
    return alarm


@pytest.fixture(scope="module")
def question():
    return raised(lived(*collapse(check_in=SPEAKER)), "check_in")[0]


def test_two_unanswered_tries_bring_the_alarm_sooner_and_it_says_so(question, unasked):
    outcome = lived(*collapse(check_in=SPEAKER), played(question))
    assert [(alert.kind, alert.severity) for alert in raised(outcome)] == [
        ("check_in", "info"),
        ("inactivity", "urgent"),
    ]
    (alarm,) = alarms(outcome)
    assert question.time + ASKING_TIME <= alarm.time < unasked.time - 30 * MINUTE
    assert "Mum did not respond to a check-in at" in alarm.message
    assert "replay" not in alarm.message


@pytest.mark.parametrize("tries", [0, 1])
def test_one_that_was_not_played_in_full_leaves_the_alarm_where_it_was(question, unasked, tries):
    (alarm,) = alarms(lived(*collapse(check_in=SPEAKER), played(question, tries)))
    assert alarm.time == unasked.time
    assert "could not be played" in alarm.message
    assert "respond" not in alarm.message


@pytest.mark.parametrize("minutes", [1, 8])
def test_a_sign_of_life_answers_either_try(question, minutes):
    cottage, _ = collapse(check_in=SPEAKER)
    cottage.walk(question.time + minutes * MINUTE, "hall")
    outcome = lived(cottage, question.time + 30 * MINUTE, played(question))
    assert raised(outcome) == [question]
    assert endings(outcome, question)[0].message.startswith("Answered: the hall motion sensor fired")


def test_a_replay_records_it_as_played_and_does_not_claim_that_it_was(question):
    outcome = replayed(*collapse(check_in=SPEAKER))
    assert raised(outcome, "check_in") == [question]
    assert alarms(outcome)[0].time == alarms(lived(*collapse(check_in=SPEAKER), played(question)))[0].time
    assert "in a replay, none is played" in alarms(outcome)[0].message


def test_what_a_replay_took_as_played_does_not_hasten_a_live_alarm(question, unasked):
    outcome = lived(*collapse(check_in=SPEAKER), live_since=question.time + MINUTE)
    assert alarms(outcome)[0].time == unasked.time


def test_an_answer_that_could_not_have_been_seen_is_not_missed(question):
    blind = [Gap(question.time + 2 * MINUTE, question.time + 12 * MINUTE, "down")]
    outcome = lived(collapse(check_in=SPEAKER)[0], blind[0].end, played(question), gaps=blind)
    assert endings(outcome, question)[0].message.startswith("Called off")
    assert not alarms(outcome)


@pytest.mark.parametrize("step", [7 * MINUTE, 5 * HOUR])
def test_where_time_is_cut_changes_nothing(question, step):
    case = (*collapse(check_in=SPEAKER), played(question))
    assert lived(*case, step=step).alerts == lived(*case).alerts


def test_one_that_was_played_counts_though_a_rework_would_have_asked_later(question):
    earlier = question._replace(time=question.time - 20 * MINUTE)
    outcome = lived(*collapse(check_in=SPEAKER), played(earlier))
    assert len(raised(outcome, "check_in")) == 1
    assert "did not respond" in alarms(outcome)[0].message


def test_ordinary_days_and_nights_bring_no_question():
    for extra in (None, BED):
        cottage = Cottage(extra, check_in=SPEAKER).days(12)
        assert raised(replayed(cottage, cottage.at(11, 23))) == []


def test_nobody_is_woken():
    cottage, until = collapse(hour=21.5, room="bedroom", check_in=SPEAKER)
    assert all(8 <= one.time % DAY / HOUR < 22 for one in raised(replayed(cottage, until), "check_in"))
    cottage, until = collapse(hour=13, room="bedroom", extra=BED, check_in=SPEAKER)
    cottage.use(cottage.at(2, 13.01), "bed", DAY)
    assert [alert.severity for alert in raised(replayed(cottage, until))] == ["urgent"]


def test_nobody_who_has_gone_out_is_asked():
    cottage = Cottage(check_in=SPEAKER).days(3)
    left = cottage.stop(2, 10, "kitchen", "hall", "front_door")
    assert raised(replayed(cottage, left + 6 * HOUR), "check_in") == []


def test_with_a_pet_it_asks_for_what_a_pet_cannot_do_and_the_pet_does_not_answer():
    cottage, until = collapse(hour=9.5, room="fridge", pets=["cat"], check_in=SPEAKER)
    cottage.potter(cottage.at(2, 9.6), until, "living", "hall")
    question, alarm = raised(replayed(cottage, until))
    assert "open the fridge" in question.message
    assert alarm.time == question.time + ASKING_TIME - MINUTE


class AskingHourly(Rule):
    """Would ask at every hour's end from 10:00 on. Only the fridge, which is opened every two hours, answers."""

    def __init__(self, home):
        self.episodes, self.check_ins, self.alarmed = [], [CheckIn(home, "hourly")], set()
        self._fridge = list(home.sensors).index("fridge")

    def check(self, state):
        ask = (state.clock % HOUR == 0) & (state.clock >= 10 * HOUR) & (state.clock < 22 * HOUR)
        asking = self.check_ins[0].follow(state, ask, state.life.signs[:, self._fridge], lambda _: "Well?")
        self.alarmed |= set(state.frame.ends[asking.unanswered] // DAY)
        return asking.findings


def asked_hourly(live, answering=False):
    """The days on which it asked, the days on which that gave cause for alarm, and the check-in."""
    cottage, answers, days = Cottage(check_in=SPEAKER).days(6), [], []
    rule = AskingHourly(cottage.home)
    pipeline = Pipeline(cottage.home, cottage.at(0, 7), recognising=False, watchers=lambda _: [RuleRunner([rule])])
    for hour in range(8, 6 * 24):
        inputs = Inputs(Events.of(cottage.events), answers=answers, live_since=0 if live else np.inf)
        for question in raised(pipeline.advance(inputs, cottage.at(0, hour))):
            days.append(hour // 24)
            answers += played(question) * live
            if answering:
                cottage.use(question.time + 2 * MINUTE, "fridge")
    return days, sorted(day - cottage.at(0, 0) // DAY for day in rule.alarmed), rule.check_ins[0]


def test_where_nobody_answers_it_stops_asking_and_takes_no_alarm_from_that():
    days, alarmed, check_in = asked_hourly(live=True)
    assert (days, alarmed, check_in.works) == ([0, 0, 0], [0], False)


def test_a_replay_learns_nothing_from_the_lack_of_an_answer_and_asks_three_times_a_day_at_most():
    days, alarmed, check_in = asked_hourly(live=False)
    assert (days, alarmed) == (sorted([*range(6)] * 3), [*range(6)])
    assert check_in.answer_rate == pytest.approx(ASSUMED_ANSWER_RATE)


def test_answers_raise_the_trust_in_asking_and_asking_often_raises_its_price():
    _, alarmed, check_in = asked_hourly(live=True, answering=True)
    assert not alarmed
    assert check_in.answer_rate > 0.95
    assert check_in.reluctance > 2


def test_the_two_waits_leave_time_to_answer_and_never_pass_the_wait_without_asking():
    random = np.random.default_rng(0)
    survival = random.uniform(0.2, 1, (200, len(WAITS))).cumprod(axis=1)
    price, ones = np.full(200, 42_000.0), np.ones_like(survival)
    unasked = best_wait(survival, price)
    ask, alarm = best_waits_with_asking(survival, price, unasked, 100 * ones, 0.9 * ones)
    asked = np.isfinite(ask)
    assert asked.mean() > 0.9
    assert ((ask + ASKING_TIME <= alarm) & (alarm <= unasked))[asked].all()
    assert np.isinf(
        best_waits_with_asking(survival, price, unasked, 100 * ones, 0 * ones)[0][unasked > 1.5 * HOUR]
    ).all()


def test_a_silence_cut_short_by_a_check_in_is_not_learned_as_ending_there():
    tables = LifeTables(1)
    tables.note(np.array([10 * HOUR]), np.array([HOUR]), np.array([0]))
    tables.censor(np.array([11 * HOUR]))
    tables.close_day()
    lasted, ended = tables.narrow
    assert lasted.any()
    assert not ended.any()


def test_a_light_that_is_also_a_sensor_is_refused():
    with pytest.raises(ValueError, match="would answer itself"):
        Cottage({"light.hall": {"kind": "appliance"}}, check_in={"lights": ["light.hall"]})
