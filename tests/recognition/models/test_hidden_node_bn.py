import itertools
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from kettleon.recognition.features.rows import LONG_AGO, Rows
from kettleon.recognition.models.hidden_node_bn import HiddenNodeBn, readings_of
from kettleon.recognition.models.recogniser import Labelled
from kettleon.recognition.models.sensor_cluster import MISSING

KITCHEN, LOUNGE, BED = [0, 1, 2], [3, 4], [5]  # and sensor 6 never fires


def flat(seed, ticks=1500):
    """Each room's sensors all report, a little unreliably, whether something moves there."""
    random = np.random.default_rng(seed)
    doing = random.integers(3, size=ticks)
    moves = random.random((ticks, 3)) < np.where(doing[:, None] == np.arange(3), 0.85, 0.05)
    fired = moves[:, [0, 0, 0, 1, 1, 2]] ^ (random.random((ticks, 6)) < 0.02)
    counts = np.pad(fired, ((0, 0), (0, 1)))[:, :, None].repeat(2, axis=2).astype(np.int32)
    measures = np.full((ticks, 7, 1), LONG_AGO, np.float32)
    return Labelled(Rows("tick", counts, measures, np.zeros((ticks, 1)), np.ones((ticks, 7), bool)), doing[:, None])


@cache
def network():
    return HiddenNodeBn().fit([flat(0)], 3)


def test_sensors_that_agree_share_a_hidden_node_and_one_that_tells_nothing_is_left_out():
    assert sorted(cluster.sensors.tolist() for cluster in network().clusters) == [KITCHEN, LOUNGE, BED]


def test_a_sensor_that_varies_but_has_nothing_to_do_with_the_activity_is_left_out_too():
    rows, labels = flat(0)
    rows.counts[:, 6] = np.random.default_rng(5).integers(2, size=(len(rows), 1))
    assert 6 not in np.concatenate([own.sensors for own in HiddenNodeBn().fit([Labelled(rows, labels)], 3).clusters])


def test_the_messages_of_the_clusters_give_what_summing_the_whole_joint_distribution_gives():
    model, rows = network(), flat(1, ticks=12).rows
    rows = rows.without(np.random.default_rng(0).random(rows.trusted.shape) < 0.2)
    readings, central = readings_of(rows), np.zeros((len(rows), 3))
    for hidden in itertools.product(*(range(len(cluster.prior)) for cluster in model.clusters)):
        joint = np.tile(model.prior, (len(rows), 1))
        for cluster, state in zip(model.clusters, hidden, strict=True):
            joint *= cluster.given_class[:, state]
            for table, own in zip(cluster.given_hidden, readings.T[cluster.sensors], strict=True):
                joint[own != MISSING] *= table[own[own != MISSING], state, None]
        central += joint
    assert model.filter(rows)[0][:, 0] == pytest.approx(central / central.sum(axis=1, keepdims=True))


def test_three_sensors_of_one_thing_do_not_make_it_three_times_as_sure():
    rows, labels = flat(1)
    beliefs = network().smooth(rows)[:, 0]
    assert beliefs.max(axis=1).mean() == pytest.approx((beliefs.argmax(axis=1) == labels[:, 0]).mean(), abs=0.025)


def test_a_member_that_stops_agreeing_is_left_out_until_it_agrees_again():
    rows, labels = flat(1, ticks=2400)
    counts = rows.counts.copy()
    counts[600:1500, LOUNGE[0]] = counts[600:1500, KITCHEN[0]] = 1
    noisy = replace(rows, counts=counts)
    left_out = network().believed(noisy)[0] == MISSING
    assert left_out[1000:1500, KITCHEN[0]].all()
    assert not left_out[:, KITCHEN[1:]].any()
    assert not left_out[:600].any()
    assert not left_out[2000:].any()

    right = [(network().decode(own) == labels)[1000:1500].mean() for own in (rows, noisy)]
    assert right[1] > right[0] - 0.1
