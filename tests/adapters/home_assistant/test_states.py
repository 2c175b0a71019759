from hypothesis import given
from hypothesis import strategies as st

from kettleon.adapters.home_assistant.restarts import find_restarts, mark_fresh
from kettleon.adapters.home_assistant.states import StateReport, Translator
from kettleon.home.events import State

DOOR = "binary_sensor.door"


def states(*reports, entity=DOOR):
    events = Translator().translate(StateReport(time, entity, *rest) for time, *rest in reports)
    return [event.state.name for event in events]


def test_only_a_change_between_real_values_is_activity():
    run = [(0, "off"), (100, "on"), (101, "on"), (200, "unavailable"), (201, "unknown"), (202, "off"), (400, "on")]
    assert states(*run) == ["FOUND_OFF", "ON", "UNAVAILABLE", "FOUND_OFF", "ON"]


def test_a_default_value_after_a_restart_is_not_followed_by_an_opening():
    assert states((0, "on"), (100, "off", True), (120, "on"), (125, "off"))[1:] == ["FOUND_OFF", "FOUND_ON", "OFF"]


def test_a_real_change_just_after_a_quiet_restart_counts():
    assert states((0, "off"), (100, "unavailable"), (110, "off"), (112, "on"))[-1] == "ON"


def test_text_that_is_no_number_is_unavailable():
    run = [(0, "1.50"), (1, "1.5"), (2, "2"), (3, "nan"), (4, "boiling")]
    assert states(*run, entity="sensor.power") == ["FOUND_READING", "READING", "UNAVAILABLE"]


def test_an_event_entity_is_used_at_its_own_time_and_not_when_it_is_announced_again():
    pressed = "1970-01-02T00:00:00.250+00:00"
    reports = [
        StateReport(86400.2504, "event.button", pressed),
        StateReport(90000, "event.button", pressed, fresh=True),
    ]
    assert [event.time for event in Translator().translate(reports) if event.state == State.ON] == [86400.25]


@given(st.lists(st.tuples(st.sampled_from(["on", "off", "unavailable", None]), st.booleans())), st.integers(0, 20))
def test_where_a_run_is_cut_changes_nothing(run, cut):
    reports, translator = [StateReport(20 * n, DOOR, *entry) for n, entry in enumerate(run)], Translator()
    in_parts = [*translator.translate(reports[:cut]), *translator.translate(reports[cut:])]
    assert in_parts == list(Translator().translate(reports))


def test_sensors_that_repeat_themselves_by_habit_are_no_restart():
    assert find_restarts([StateReport(time, name, "0") for time in range(0, 86400, 300) for name in "abc"], []) == []


def test_a_hub_that_drops_out_is_no_restart():
    run = ((0, "off"), (1000, "unavailable"), (1100, "off"))
    assert find_restarts([StateReport(time, name, state) for time, state in run for name in "abcd"], []) == []


def test_an_entity_that_came_back_before_the_restarts_date_keeps_its_next_change():
    reports = [
        StateReport(0, "a", "off"),
        StateReport(999, "a", "off"),
        StateReport(1000, "b", "off"),
        StateReport(1030, "a", "on"),
    ]
    assert [report.entity for report in mark_fresh(reports, [1000]) if report.fresh] == ["b"]
