import numpy as np
import pytest

from benchmarks.tracking import evidence_of
from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.home.activities import CATEGORIES, Category
from kettleon.home.events import Events
from kettleon.recognition.supervised.vocabulary import Vocabulary
from support.label_free import MONDAY, at, blips, flat, held, sample, walk

TAUGHT = Vocabulary.of({"reading": Category.RELAXING, "showering": Category.BATHROOM})
MORNING = held("bed_mum", 0, 7) + walk(7.01, "bedroom", "hall", "kitchen") + blips("kitchen", 7.1, 10)
INTO_THE_BATHROOM = MORNING + walk(10, "kitchen", "hall", "bathroom") + blips("bathroom", 10.01, 10.05)
GOING_OUT = MORNING + walk(10, "kitchen", "hall", "door")


def alone():
    home = flat()
    sensors = {key: sensor for key, sensor in home.sensors.items() if key != "bed_dad"}
    return home.model_copy(update={"residents": {"mum": home.residents["mum"]}, "sensors": sensors})


def instead_of(name, events, hour, home=None):
    """What becomes of a taught model's certainty."""
    home = home or alone()
    evidence = evidence_of(home, sample(home, events, hour)).at(slice(-1, None))
    chances = evidence.constrain(np.eye(len(TAUGHT.names))[[[TAUGHT.names.index(name)]]], TAUGHT.membership)
    assert chances.sum() == pytest.approx(1)
    return TAUGHT.names[chances.argmax()]


@pytest.mark.parametrize("events", [MORNING, INTO_THE_BATHROOM], ids=["kitchen", "bathroom"])
def test_nothing_is_claimed_after_hours_with_no_sign_of_life(events):
    pipeline = Pipeline(alone(), MONDAY, watchers=[])
    outcome = pipeline.advance(Inputs(Events.of(events)), at(13))
    pipeline.look_back(outcome)
    _, live = outcome.beliefs[-1]
    assert (live.names[live.activity[-1, 0]], live.confidence[-1, 0], live.rooms) == ("unknown", 0, (None,))
    assert outcome.hindsights[-1].spans[-1].category is Category.UNKNOWN


def test_a_short_stillness_withdraws_nothing():
    assert instead_of("reading", MORNING, 10.75) == "reading"


def test_stillness_is_sleep_only_in_a_bed_that_is_not_known_to_be_empty():
    assert instead_of("sleeping", MORNING, 6) == "sleeping"
    assert instead_of("sleeping", MORNING, 13) == "unknown"


@pytest.mark.parametrize(("said", "kept"), [("reading", "bathroom"), ("away", "bathroom"), ("showering", "showering")])
def test_someone_alone_is_in_the_bathroom_until_they_come_out(said, kept):
    assert instead_of(said, INTO_THE_BATHROOM, 10.5) == kept
    assert instead_of(said, INTO_THE_BATHROOM + walk(10.2, "bathroom", "hall", "living"), 10.5) == said


@pytest.mark.parametrize("category", CATEGORIES)
def test_someone_alone_who_plainly_went_out_is_not_at_home(category):
    assert instead_of(category, GOING_OUT, 10.5) == instead_of(category, GOING_OUT, 15) == "away"


@pytest.mark.parametrize("events", [GOING_OUT, INTO_THE_BATHROOM], ids=["door", "bathroom"])
def test_in_a_shared_home_one_persons_whereabouts_are_not_everyones(events):
    assert instead_of("reading", events, 10.5, flat()) == "reading"
