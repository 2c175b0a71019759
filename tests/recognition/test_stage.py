from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from benchmarks.labelled_home import LabelledHome
from kettleon.daemon.snapshots import pack, unpack
from kettleon.evaluation.simulator import Fault, Scenario
from kettleon.home.activities import Category
from kettleon.home.clock import HOUR, TICK
from kettleon.home.config import Home
from kettleon.home.events import Events, Gap
from kettleon.occupancy.state import OccupancyReader
from kettleon.recognition.stage import Recognition
from kettleon.recognition.supervised.vocabulary import BASIC
from kettleon.sensors.sampler import Sampler
from support.taught_home import days, taught_home, taught_model

WITH_AND_WITHOUT = pytest.mark.parametrize("get_model", [lambda: None, taught_model], ids=["no labels", "labels"])


def run(home, frame, model, cuts=(), meddle=lambda stage: stage):
    """The live activities and confidences, and what each review said."""
    reader, stage, live, reviews = OccupancyReader(home), Recognition(home), [], []
    moments = sorted({*range(frame.start, frame.end, 12 * HOUR), frame.end, *cuts})
    for start, end in pairwise(moments):
        beliefs = stage.advance(reader.read(frame.between(start, end)), model)
        live += np.dstack([beliefs.activity, beliefs.confidence]).tolist()
        if end % (12 * HOUR) == 0:
            hindsight = stage.review(model)
            reviews.append((hindsight.start, hindsight.spans, hindsight.questions, hindsight.concurrent))
        stage = meddle(stage)
    return live, reviews


def reviewed(home, frame, model):
    return [span for _, spans, _, _ in run(home, frame, model)[1] for span in spans]


@WITH_AND_WITHOUT
@pytest.mark.parametrize("faults", [(), (Fault("lost", None, 0, rate=0.15),)], ids=["sound", "lossy"])
def test_cuts_checkpoints_and_looking_back_change_nothing(get_model, faults):
    case, model = LabelledHome.simulated(Scenario(days=2, faults=faults)), get_model()
    frame = days(case, 0, 1.5)
    cuts = [*np.random.default_rng(0).choice(frame.ends, 8).tolist(), *frame.ends[1900:1905].tolist()]

    def meddle(stage):
        stage.hindsight(model)
        return unpack(pack(stage), case.home)

    assert run(case.home, frame, model, cuts, meddle) == run(case.home, frame, model)


@WITH_AND_WITHOUT
def test_each_residents_spans_cover_the_hindsight_exactly(get_model):
    case, stage = taught_home(), Recognition(taught_home().home)
    reader = OccupancyReader(case.home)
    for first, last in pairwise([3, 3.5, 3.75]):
        stage.advance(reader.read(days(case, first, last)), get_model())
    hindsight = stage.hindsight(get_model())
    assert (hindsight.start, hindsight.end) == (case.time(3.5) - 3 * HOUR, case.time(3.75))
    for resident in case.home.residents:
        spans = [span for span in hindsight.spans if span.resident == resident]
        assert [span.start for span in spans] == [hindsight.start, *(span.end for span in spans[:-1])]
        assert spans[-1].end == hindsight.end


@WITH_AND_WITHOUT
def test_blind_time_is_unknown_and_never_asked_about(get_model):
    case = taught_home()
    gap = Gap(case.time(3) + 2 * HOUR, case.time(3) + 5 * HOUR, "disconnected")
    frame = Sampler(case.home).sample(case.events, [gap], case.time(3), case.time(3.5))
    stage = Recognition(case.home)
    beliefs = stage.advance(OccupancyReader(case.home).read(frame), get_model())
    assert {beliefs.names[name] for name in beliefs.activity[frame.blind].ravel()} == {"unknown"}
    hindsight = stage.review(get_model())
    during = [span for span in hindsight.spans if span.start < gap.end - TICK and span.end > gap.start + TICK]
    assert {(span.category, span.confidence, span.evidence) for span in during} == {(Category.UNKNOWN, 0, ())}
    assert all(question.end <= gap.start or question.start >= gap.end for question in hindsight.questions)


@WITH_AND_WITHOUT
def test_spans_say_where_they_took_place_and_which_sensors_spoke_for_them(get_model):
    case = taught_home()
    spans = reviewed(case.home, days(case, 3, 5), get_model())

    def longest(category):
        own = [span for span in spans if span.resident == "mum" and span.category is category]
        return max(own, key=lambda span: span.end - span.start)

    sleep, outing, cooking = map(longest, (Category.SLEEPING, Category.AWAY, Category.COOKING))
    assert (sleep.room, sleep.evidence[0]) == ("bedroom", "bed_mum")
    assert (outing.room, case.home.sensors[outing.evidence[0]].object) == (None, "exit")
    assert cooking.room == case.home.sensors[cooking.evidence[0]].room == "kitchen"


@WITH_AND_WITHOUT
def test_the_live_room_is_one_in_which_the_live_activity_is_done(get_model):
    case, model = taught_home(), get_model()
    reader, stage, cards = OccupancyReader(case.home), Recognition(case.home), set()
    vocabulary = model.vocabulary if model else BASIC
    for start, end in pairwise(range(case.time(3), case.time(4), 5 * TICK)):
        beliefs = stage.advance(reader.read(case.frame.between(start, end)), model)
        cards |= {(vocabulary.categories[n], room) for n, room in zip(beliefs.activity[-1], beliefs.rooms, strict=True)}
    rooms = {
        Category.COOKING: "kitchen",
        Category.BATHROOM: "bathroom",
        Category.SLEEPING: "bedroom",
        Category.AWAY: None,
    }
    assert {card for card in cards if card[0] in rooms} == set(rooms.items())


def test_a_new_model_with_other_names_takes_over_between_two_ticks():
    case, stage = taught_home(), Recognition(taught_home().home)
    other = replace(case, labels=[case.labels[0]._replace(activity="dozing")]).fit(0, 1)
    reader = OccupancyReader(case.home)
    assert "asleep" in stage.advance(reader.read(days(case, 3, 3.125)), taught_model()).names
    assert "dozing" in stage.advance(reader.read(days(case, 3.125, 3.25)), other).names


@pytest.mark.parametrize("missing", ["residents", "sensors"])
def test_a_home_with_nobody_or_nothing_is_no_error(missing):
    home = Home(**{"residents": {"mum": {}}, "sensors": {"hall": {"kind": "motion"}}, missing: {}})
    spans = reviewed(home, Sampler(home).sample(Events.of([]), (), 0, 12 * HOUR), None)
    assert [span.activity for span in spans] == ["unknown"] * len(home.residents)
