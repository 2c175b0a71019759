"""Where one sensor says one thing and the rest of the home another. Hours count from a Monday's midnight."""

import numpy as np
import pytest

from kettleon.evaluation.backtest import Predictions
from support.label_free import MONDAY, at, between, blips, flat, held, walk
from support.pipeline import run

COUPLE = flat()
ALONE = COUPLE.model_copy(
    update={
        "residents": {"mum": COUPLE.residents["mum"]},
        "sensors": {key: sensor for key, sensor in COUPLE.sensors.items() if key != "bed_dad"},
    }
)


def up_and_about(start, end):
    events = walk(start, "bedroom", "hall", "bathroom", "hall")
    for hour in np.arange(start + 0.1, end - 0.5, 0.5):
        events += blips("kitchen", hour, hour + 0.1) + blips("living", hour + 0.12, hour + 0.48, 120)
    return events + blips("living", end - 0.5, end - 0.05) + walk(end - 0.03, "hall", "bathroom", "hall", "bedroom")


def lived(home, events, hours):
    """Live and final activities, each (ticks, residents), and the measures by their day and name."""
    outcome = run(home, sorted(events), at(hours))
    live = np.concatenate([np.array(beliefs.names, str)[beliefs.activity] for _, beliefs in outcome.beliefs])
    final = Predictions.of(home, [outcome], MONDAY, at(hours)).category
    return live, final, {(measure.day.weekday(), measure.name): measure for measure in outcome.measures}


def test_a_held_mat_does_not_outweigh_the_front_door():
    leaves = walk(7, "bedroom", "hall") + blips("kitchen", 7.1, 8) + walk(8, "hall", "door")
    returns = walk(17, "door", "hall") + up_and_about(17.1, 22)
    live, final, measures = lived(ALONE, held("bed_mum", 0, 22) + held("bed_mum", 22.1, 31) + leaves + returns, 24)
    assert (live[between(8.5, 16.9)] == "away").all()
    assert (final[between(8.1, 16.9)] == "away").all()
    assert measures[0, "time_out"].value == pytest.approx(9, abs=0.1)


def test_a_carer_who_comes_and_goes_leaves_the_resident_in_bed():
    visit = walk(5, "door", "hall") + blips("kitchen", 5.05, 5.3) + walk(5.3, "hall", "door")
    live, final, _ = lived(ALONE, held("bed_mum", 0, 9) + visit + up_and_about(9, 12), 12)
    assert (live[between(6, 8.9)] == "sleeping").all()
    assert (final[between(6, 8.9)] == "sleeping").all()


def test_a_night_out_is_time_out_and_no_rest():
    evening = held("bed_mum", 0, 7) + up_and_about(7, 23) + walk(23, "hall", "door")
    back = walk(27, "door", "hall", "bathroom", "hall", "bedroom") + held("bed_mum", 27.1, 33) + up_and_about(33, 47)
    *_, measures = lived(ALONE, evening + back, 48)
    assert measures[1, "time_out"].value == pytest.approx(3, abs=0.1)
    assert measures[1, "sleep_duration"].value == pytest.approx(5.9, abs=0.1)


@pytest.mark.parametrize("home", [ALONE, COUPLE], ids=["alone", "couple"])
def test_someone_who_stops_using_their_bed_is_not_therefore_away(home):
    events = held("bed_mum", 0, 7) + held("bed_dad", 0, 7)
    for midnight in range(0, 6 * 24, 24):
        events += up_and_about(midnight + 7, midnight + 22) + held("bed_dad", midnight + 22, midnight + 31)
        events += walk(midnight + 10, "hall", "door", "hall")  # for the post
        events += held("bed_mum", midnight + 22, midnight + 31) if midnight < 48 else []
    live, final, _ = lived(home, [event for event in events if event.sensor in home.sensors], 6 * 24)
    for doing in (live, final):
        assert np.mean(doing[between(3 * 24, 6 * 24), 0] == "away") < 0.05


@pytest.mark.parametrize("in_bed", [True, False], ids=["mat_held", "no_mat"])
def test_a_silence_of_days_is_neither_sleep_nor_measured_in_full(in_bed):
    sensors = {key: sensor for key, sensor in ALONE.sensors.items() if in_bed or key != "bed_mum"}
    events = walk(0, "bedroom") + held("bed_mum", 0, 7) + up_and_about(7, 22) + held("bed_mum", 22, 100)
    home = ALONE.model_copy(update={"sensors": sensors})
    live, final, measures = lived(home, [event for event in events if event.sensor in sensors], 72)
    for doing in (live, final):
        assert (doing[between(23, 29)] == "sleeping").all()
        assert (doing[between(36, 72)] == "unknown").all()
    assert measures[1, "movement"].coverage < 0.6
    assert {(m.value, m.coverage) for (day, _), m in measures.items() if day == 2} == {(None, 0)}
