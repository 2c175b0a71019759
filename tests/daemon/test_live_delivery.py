"""From sensor events, through the live engine and the outbox, to a phone and back."""

import pytest

from kettleon.daemon.engine import Engine
from kettleon.evaluation.simulator import Collapse, Scenario, simulate
from kettleon.home.clock import MINUTE
from kettleon.home.events import Event, Events, State
from kettleon.store.database import Store
from kettleon.store.events import add_events
from support.pipeline import rows
from support.post_office import PostOffice

STEP = 5 * MINUTE


@pytest.fixture
def live(tmp_path):
    """Catches up to a moment in silence, and gives a function that lives on until the condition holds."""
    with Store(tmp_path / "home.db", "create") as store:

        def watch(home, events, start, end, until=lambda office: False):
            office = PostOffice(store, now=start)
            with store.writing() as connection:
                add_events(connection, events)
            with Engine(store, home, live=True) as engine:
                while office.now < end and not until(office):
                    engine.advance(office.now)
                    office.wait(STEP, every=STEP)
            return office

        yield watch


def test_a_walk_round_the_bedroom_at_night_with_eighty_edges_is_at_most_one_alert(live):
    scenario = Scenario(days=3, residents=1)
    home, night = simulate(scenario), scenario.time(2, 3)
    walk = [Event(night + 4 * edge, "bedroom_motion", State(1 - edge % 2)) for edge in range(80)]
    bed = [Event(night, "bed_mum", State.OFF), Event(night + 330, "bed_mum", State.ON)]
    office = live(home.home, Events.of([*home.events.rows(), *walk, *bed]), night - STEP, night + 6 * STEP)
    assert len(rows(office.store.path, "SELECT * FROM alerts WHERE local_date = '2024-01-10'")) <= 1
    assert len({message["data"]["tag"] for message in office.sent}) <= 1


def test_a_collapse_rings_the_first_caregivers_phone_and_a_tap_answers_it(live):
    scenario = Scenario(days=2, residents=1, collapses=[Collapse(1, 9, room="bathroom")])
    home = simulate(scenario)
    office = live(home.home, home.events, home.collapses[0].start, home.end, until=lambda office: office.sent)
    assert (office.tried[0][1], office.sent[0]["data"]["priority"]) == ("anna", "high")
    office.tap("Seen it")
    assert rows(office.store.path, "SELECT answer FROM alerts WHERE severity = 'urgent'") == [("acknowledge",)]
