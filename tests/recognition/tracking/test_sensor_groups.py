from kettleon.recognition.tracking.sensor_groups import sensor_groups
from support.label_free import flat


def test_a_fridges_plug_is_not_observed_and_a_doormat_is_an_outer_door():
    plug, mat = {"kind": "appliance", "object": "fridge"}, {"kind": "pressure", "object": "exit"}
    home = flat(plug=plug | {"room": "kitchen"}, mat=mat | {"room": "hall"})
    group_of = dict(zip(home.sensors, sensor_groups(home)[1], strict=True))
    assert group_of["plug"] == -1 != group_of["fridge"]
    assert group_of["mat"] == group_of["door"]
