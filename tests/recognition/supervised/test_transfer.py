import pytest

from benchmarks.labelled_home import LabelledHome
from kettleon.evaluation.simulator import Scenario
from kettleon.home.config import Home
from kettleon.home.errors import InputError
from kettleon.recognition.supervised.transfer import UNMATCHED, carry
from support.taught_home import taught_home, taught_model


def test_sensors_stand_in_by_object_and_owner_whatever_their_ids():
    sensors = {
        "b": {"kind": "pressure", "object": "bed", "owner": "bo"},
        "a": {"kind": "pressure", "object": "bed", "owner": "al"},
        "seat": {"kind": "pressure", "object": "sofa"},
    }
    source, target = taught_home().home, Home(residents={"al": {}, "bo": {}}, sensors=sensors)
    stand_ins = zip(source.sensors, carry(taught_model(), source, target).stand_ins, strict=True)
    matched = {old: list(sensors)[new] for old, new in stand_ins if new != UNMATCHED}
    assert matched == {"bed_mum": "a", "bed_dad": "b", "sofa": "seat"}


def test_a_carried_model_brings_its_names_to_a_home_with_other_sensors():
    target = LabelledHome.simulated(Scenario(days=1, seed=5, sensors=14))
    carried = target.backtest(0, 1, carry(taught_model(), taught_home().home, target.home))
    assert (carried.activity[target.truth == "sleeping"] == "asleep").mean() > 0.9
    assert (carried.category == target.backtest(0, 1).category).mean() > 0.97


def test_the_homes_must_have_equally_many_residents():
    home = taught_home().home
    with pytest.raises(InputError, match="as many residents"):
        carry(taught_model(), home, home.model_copy(update={"residents": {}}))
