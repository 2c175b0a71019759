from hypothesis import given
from hypothesis import strategies as st

from kettleon.home.clock import DAY
from kettleon.home.messages import Attempt, Message, Step
from kettleon.rules.delivery.escalation import URGENT_ROUNDS, Letter, next_turn

ROUTE = [Step("anna", "phone"), Step("anna", "mail"), Step("ben", "phone")]


def letter(urgent):
    return Letter("alert:1", 1, Message("", "", urgent), ROUTE, not_before=1, patience=300)


def play(letter, working):
    attempts = []
    while turn := next_turn(letter, attempts):
        attempts.append(Attempt(letter.key, 1, *turn, None if turn.step in working else "refused"))
    return attempts


@given(st.booleans(), st.sets(st.sampled_from(ROUTE), min_size=1))
def test_whoever_can_be_reached_is_reached_a_bounded_number_of_times(urgent, working):
    taken = [attempt.step for attempt in play(letter(urgent), working) if attempt.error is None]
    if urgent:
        assert taken == [step for step in ROUTE if step in working] * URGENT_ROUNDS
    else:
        assert [step.caregiver for step in taken] == sorted({step.caregiver for step in working})


def test_when_every_channel_refuses_it_gives_up_after_about_two_days():
    assert 2 * DAY < play(letter(True), working=())[-1].time < 2.2 * DAY


def test_after_the_config_changes_the_new_route_is_taken_from_its_start():
    gone = Attempt("alert:1", 1, 100, Step("carl", "phone"), 0, "refused")
    assert next_turn(letter(True), [gone]) == (100, ROUTE[0], 0)
