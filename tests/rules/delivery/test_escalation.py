from hypothesis import given
from hypothesis import strategies as st

from kettleon.home.clock import DAY
from kettleon.home.messages import Attempt, Message, Step
from kettleon.rules.delivery.escalation import Notification, is_stranded, next_try

ROUTE = [Step("anna", "phone"), Step("anna", "mail"), Step("ben", "phone")]


def notification(urgent):
    pauses = (600, 1200) if urgent else ()
    return Notification("alert:1", 1, Message("", "", urgent), ROUTE, not_before=1, answer_timeout=300, pauses=pauses)


def play(notification, working, rounds=float("inf")):
    attempts = []
    while (turn := next_try(notification, attempts)) and turn.round < rounds:
        attempts.append(Attempt(notification.key, 1, *turn, None if turn.step in working else "refused"))
    return attempts


@given(st.booleans(), st.sets(st.sampled_from(ROUTE), min_size=1))
def test_whoever_can_be_reached_hears_of_an_urgent_alert_in_every_round_and_of_a_notice_once(urgent, working):
    taken = [attempt.step for attempt in play(notification(urgent), working, rounds=8) if attempt.error is None]
    if urgent:
        assert taken == [step for step in ROUTE if step in working] * 8
    else:
        assert [step.caregiver for step in taken] == sorted({step.caregiver for step in working})


def test_when_every_channel_refuses_a_letter_with_a_limit_gives_up_after_about_two_days():
    assert 2 * DAY < play(notification(False), working=())[-1].time < 2.2 * DAY


def test_after_the_config_changes_the_new_route_is_taken_from_its_start_with_no_wait():
    gone = Attempt("alert:1", 1, 100, Step("carl", "phone"), 0, None)
    assert next_try(notification(True), [gone]) == (1, ROUTE[0], 0)


def test_an_alert_is_stranded_once_a_whole_round_is_refused_even_if_an_earlier_one_was_taken():
    def attempts(*rounds):
        return [Attempt("alert:1", 1, 1, ROUTE[0], n, error) for n, errors in enumerate(rounds) for error in errors]

    assert not is_stranded(attempts([None, "refused"], ["refused"]))
    assert is_stranded(attempts([None, "refused"], ["refused", "refused"], ["refused"]))
    assert not is_stranded(attempts(["refused"], ["refused"], [None]))
