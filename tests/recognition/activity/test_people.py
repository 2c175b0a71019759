"""Situations that people who run such sensors report."""

import numpy as np
import pytest

from benchmarks.tracking import evidence_of, true_causes
from kettleon.evaluation.simulator import PET, Absence, Change, Collapse, Visit
from kettleon.home.beliefs import NOBODY
from kettleon.home.clock import TICK
from kettleon.home.events import Event, State
from kettleon.recognition.activity import LabelFree
from support.label_free import (
    MONDAY,
    at,
    between,
    blips,
    causes_in,
    flat,
    held,
    lived,
    names,
    recalled,
    sample,
    walk,
)

BOTH_ASLEEP = held("bed_mum", 0, 7) + held("bed_dad", 0, 7)
GETTING_UP = walk(7, "bedroom", "hall", "living")


def live_and_final(home, events, hours):
    frame = sample(home, events, hours)
    return names(LabelFree(home).advance(frame, evidence_of(home, frame))), names(
        recalled(home, events, hours).categories
    )


def test_sleepers_who_roll_off_their_mats_are_still_in_bed():
    events = [e for bed in ("bed_mum", "bed_dad") for e in held(bed, 0, 3) + held(bed, 3 + 40 / 60, 7)]
    for doing in live_and_final(flat(), events, 7):
        assert (doing[between(0.2, 6.9)] == "sleeping").all()


@pytest.mark.parametrize(("walker", "sleeper"), [("mum", "dad"), ("dad", "mum")])
def test_a_night_trip_is_given_to_the_one_whose_bed_emptied(walker, sleeper):
    home = flat()
    events = held(f"bed_{sleeper}", 0, 7) + held(f"bed_{walker}", 0, 3) + held(f"bed_{walker}", 3.1, 7)
    events += walk(3, "bedroom", "hall") + blips("bathroom", 3.005, 3.09) + walk(3.095, "hall", "bedroom")
    past = recalled(home, events, 7)
    assert causes_in(past, home, "bathroom", 3, 3.1) == {walker}
    during = dict(zip(home.residents, names(past.categories)[between(3.05, 4)][0], strict=True))
    assert during == {walker: "bathroom", sleeper: "sleeping"}


@pytest.mark.parametrize("room", [None, "bedroom"])
def test_a_tag_left_by_the_bed_means_neither_in_bed_nor_out(room):
    home = flat(tag={"kind": "presence", "owner": "mum", "room": room})
    events = [Event(MONDAY, "tag", State.ON), *held("bed_mum", 0, 7), *held("bed_dad", 0, 9)]
    events += walk(7, "bedroom", "hall") + blips("kitchen", 7.005, 8) + blips("fridge", 7.1, 8, every=400)
    for doing in live_and_final(home, events, 8):
        assert (doing[between(7.2, 7.9)] == ["cooking", "sleeping"]).all()


def test_a_phone_that_dies_indoors_does_not_send_its_owner_out():
    home = flat(phone={"kind": "presence", "owner": "mum"})
    events = held("phone", 0, 8) + BOTH_ASLEEP + GETTING_UP + blips("living", 7.01, 12, every=200)
    for doing in live_and_final(home, events, 12):
        assert "away" not in doing[between(1, 12)]


@pytest.mark.parametrize("leaver", ["mum", "dad"])
def test_a_phone_says_which_of_two_went_out(leaver):
    home = flat(**{f"phone_{owner}": {"kind": "presence", "owner": owner} for owner in ("mum", "dad")})
    events = [e for owner in home.residents for e in held(f"phone_{owner}", 0, 9.05 if owner == leaver else 24)]
    events += BOTH_ASLEEP + GETTING_UP + blips("living", 7.01, 12, every=200) + walk(9, "hall", "door")
    doing = names(recalled(home, events, 12).categories)[between(9.1, 12)]
    assert ((doing == "away") == [owner == leaver for owner in home.residents]).all()


def test_a_cat_that_roams_while_both_beds_are_taken_makes_no_bathroom_trip():
    home = flat(pets=("cat",))
    events = BOTH_ASLEEP + blips("hall", 3, 3.03) + blips("bathroom", 3.03, 3.15) + blips("kitchen", 3.15, 3.3)
    for doing in live_and_final(home, events, 7):
        assert (doing[between(0.2, 6.9)] == "sleeping").all()
    assert causes_in(recalled(home, events, 7), home, "bathroom", 3, 4) == {None}


def test_a_simulated_cats_nights_are_put_down_to_nobody():
    life, frame, past = lived(days=5, pet=True, seed=1)
    asleep = (life.activities_at(frame.edges.time) == "sleeping").all(axis=1)
    by_the_cat = (true_causes(life, frame.edges) == PET) & asleep
    assert by_the_cat.sum() > 50
    assert np.mean(past.causes[by_the_cat] == NOBODY) > 0.8


@pytest.mark.parametrize("residents", [1, 2])
def test_a_simulated_cat_is_not_taken_for_a_resident_who_is_away(residents):
    _, frame, past = lived(days=5, residents=residents, pet=True, absences=[Absence(2, 2, "mum")])
    gone = (frame.ends > frame.start + 2.5 * 86400) & (frame.ends < frame.start + 4.5 * 86400)
    assert np.mean(names(past.categories)[gone, 0] == "away") > 0.9


@pytest.mark.parametrize("residents", [2, pytest.param(3, marks=pytest.mark.slow)])
def test_somebody_in_hospital_for_nine_days_is_not_found_at_home(residents):
    life, frame, past = lived(days=12, residents=residents, absences=[Absence(2, 9, "dad")])
    gone = (frame.ends > frame.start + 3 * 86400) & (frame.ends < frame.start + 11 * 86400)
    doing = names(past.categories)
    assert np.mean(doing[gone, 1] == "away") > 0.95
    assert np.mean(doing[gone, 0] == life.activities_at(frame.ends - TICK)[gone, 0]) > 0.8
    assert np.mean(past.causes[gone[frame.edge_ticks]] == 1) < 0.03
    assert "away" not in doing[-30:, 1]


def test_nobody_is_away_without_an_exit():
    events = BOTH_ASLEEP + GETTING_UP + blips("living", 7.01, 9, every=120)
    for doing in live_and_final(flat(), events, 36):
        assert "away" not in doing[between(1, 36)]


@pytest.mark.parametrize("seed", range(3))
def test_somebody_who_stops_moving_is_not_taken_for_away_or_asleep(seed):
    life, frame, past = lived(days=4, residents=1, seed=seed, collapses=[Collapse(3, 20.9, room="living")])
    (collapse,) = life.collapses
    still = (frame.ends > collapse.start + 600) & (frame.ends < collapse.start + 3 * 3600)
    assert not np.isin(names(past.categories)[still], ("away", "sleeping")).any()


def test_silence_after_the_door_means_that_both_went_out():
    events = BOTH_ASLEEP + GETTING_UP + blips("living", 7.01, 9, every=120) + walk(9, "living", "hall", "door")
    live, final = live_and_final(flat(), events, 12)
    assert (live[between(9.75, 12)] == "away").all()
    assert (final[between(9.1, 12)] == "away").all()


def test_a_shared_meal_is_together_and_forces_no_names():
    chairs = {f"chair_{n}": {"kind": "pressure", "room": "kitchen", "object": "dining_chair"} for n in (1, 2)}
    home = flat(**chairs)
    events = BOTH_ASLEEP + walk(7, "bedroom", "hall") + blips("kitchen", 7.005, 8, every=90)
    past = recalled(home, events + held("chair_1", 7.2, 7.8) + held("chair_2", 7.2, 7.8), 8)
    assert (names(past.categories)[between(7.25, 7.75)] == "eating").all()
    assert past.together[between(7.25, 7.75)].all()
    assert not past.together[between(0, 6.9)].any()
    assert causes_in(past, home, "kitchen", 7.25, 7.75) == {None}


def overlap(stretches, start, end):
    return sum(max(min(b, end) - max(a, start), 0) for a, b in stretches)


def test_a_cleaner_is_told_from_the_one_who_lives_there():
    life, _, past = lived(days=6, residents=1, visits=[Visit(4, hour=9, hours=3, cleaning=True)])
    ((arrival, leaving),) = life.visits
    during = overlap(past.visitors, arrival, leaving)
    assert during > (leaving - arrival) / 3
    assert overlap(past.visitors, life.start, life.end) - during < 1800


def test_a_new_activity_is_a_run_of_low_likelihood():
    """Half an hour of to and fro among cupboards that no known activity uses together."""
    home = flat(
        **{f"{room}_cupboard": {"kind": "door", "room": room, "object": "cupboard"} for room in ("hall", "living")}
    )
    usual = held("bed_mum", 0, 7) + held("bed_dad", 0, 11) + GETTING_UP + blips("living", 7.01, 11, every=200)
    new = [e for sensor in ("hall", "hall_cupboard", "living_cupboard") for e in blips(sensor, 9, 9.5, every=90)]
    assert recalled(home, usual, 11).novel == []
    novel = recalled(home, usual + new, 11).novel
    assert overlap(novel, at(9), at(9.5)) > 0.8 * overlap(novel, MONDAY, at(11)) > 900


def test_a_new_pastime_made_of_ordinary_minutes_is_novel():
    life, _, past = lived(days=11, residents=1, changes=[Change("hobby", 10, 1)])
    (hobby,) = (label for label in life.labels if label.activity == "hobby")
    assert overlap(past.novel, hobby.start, hobby.end) > 1200
    assert overlap(past.novel, life.start, hobby.start - 1800) < 3600


def test_visitors_who_sit_with_two_residents_are_noticed_from_door_to_door():
    life, _, past = lived(days=3, seed=1, visits=[Visit(2, hour=18, hours=3, people=2)])
    arrival, leaving = life.visits[0]
    assert overlap(past.visitors, arrival, leaving) > 0.9 * (leaving - arrival)
    assert overlap(past.visitors, life.start, life.end) < 1.2 * (leaving - arrival)


def test_guests_who_stay_the_night_are_not_forgotten_at_midnight():
    life, _, past = lived(days=3, seed=1, visits=[Visit(1, hour=17, hours=17, people=3)])
    assert overlap(past.visitors, *life.visits[0]) > 0.8 * 17 * 3600


def test_one_who_stops_moving_does_not_leave_with_the_other():
    life, frame, past = lived(days=4, seed=3, shared_bedrooms=False, collapses=[Collapse(3, 11, "mum", "bathroom", 8)])
    (collapse,) = life.collapses
    still = (frame.ends > collapse.start + 1800) & (frame.ends < collapse.end)
    assert "away" in life.activities_at(frame.ends[still])[:, 1]
    assert np.mean(names(past.categories)[still, 0] == "other") > 0.9
