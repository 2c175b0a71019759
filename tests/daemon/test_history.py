import numpy as np
import pytest

from kettleon.daemon.history import RECENT_DAYS, ReplayedPast, choose_labels
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.activities import Label
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.recognition.first_pass import FirstPass
from kettleon.recognition.supervised.sample_weights import draw, weigh
from kettleon.recognition.supervised.training_set import prepare
from kettleon.sensors.wiring import AS_CONFIGURED, Findings
from kettleon.store.database import Store
from kettleon.store.description import save_home
from kettleon.store.events import add_events

DAYS = 4


@pytest.fixture(scope="module")
def training_set(tmp_path_factory):
    """What `past` gives to learn from on the night after so many days, each with one correction."""
    simulation = simulate(Scenario(days=DAYS, residents=1))
    home, start = simulation.home, int(simulation.start)
    noons = range(start + 12 * HOUR, start + DAYS * DAY, DAY)
    labels = [Label(next(iter(home.residents)), "reading", noon, noon + 20 * MINUTE) for noon in noons]
    with Store(tmp_path_factory.mktemp("history") / "home.db", "create") as store:
        with store.writing() as connection:
            save_home(connection, home)
            add_events(connection, simulation.events)

        def training_set(past, days, findings=AS_CONFIGURED):
            with store.reading() as connection:
                past.read(connection, labels[:days], start + days * DAY, findings)
            return prepare(home, findings, past.days(), labels[:days])

        training_set.home = home
        yield training_set


def examples(training):
    drawn = (draw(training, later, [weigh(training, 0.4)], np.random.default_rng(0)) for later in (False, True))
    return [array for (view,), _ in drawn for array in view[:3]]


@pytest.mark.parametrize(
    "nights", [[(1,), (2,), (3,), (4,)], [(4,), (2,)], [(2,), (3, Findings(edges_only=(0,)))]], ids=str
)
def test_a_fit_learns_from_the_same_examples_whatever_was_fitted_before(training_set, nights):
    past = ReplayedPast(training_set.home)
    *_, carried_on = (examples(training_set(past, *night)) for night in nights)
    afresh = examples(training_set(ReplayedPast(training_set.home), *nights[-1]))
    for ours, theirs in zip(carried_on, afresh, strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_nightly_fits_replay_each_half_day_once(training_set, monkeypatch):
    reviews, review = [], FirstPass.review
    monkeypatch.setattr(FirstPass, "review", lambda self: reviews.append(self) or review(self))
    past = ReplayedPast(training_set.home)
    for days in range(1, DAYS + 1):
        training_set(past, days)
    assert len(reviews) == 2 * DAYS


def test_thinning_keeps_every_corrected_minute_and_the_weight_of_the_rest(training_set):
    training = training_set(ReplayedPast(training_set.home), DAYS)
    (drawn,), rows = draw(training, False, [weigh(training, 0.4)], np.random.default_rng(0))
    assert len(rows) < 0.6 * len(training.times)
    assert training.labelled[rows].sum() == training.labelled.sum()
    assert drawn.chances.sum() == pytest.approx(weigh(training, 0.4).sum(), rel=0.02)


def test_the_oldest_labelled_days_are_dropped_a_week_at_a_time():
    labels = [Label("mum", "reading", day * DAY, day * DAY + HOUR) for day in range(RECENT_DAYS + 8)]
    oldest = [choose_labels(labels[:days])[0].start // DAY for days in range(RECENT_DAYS, len(labels) + 1)]
    assert oldest == [0, *[7] * 7, 14]
