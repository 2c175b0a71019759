import numpy as np

from kettleon.home.frame import Edges
from kettleon.recognition.features.events import event_rows
from kettleon.recognition.models.recogniser import Labelled
from kettleon.recognition.models.registry import create


def events(sensors, labels):
    """An hour apart, so that a row holds nothing of the one before."""
    edges = Edges(3600.0 * np.arange(len(sensors)), np.array(sensors), np.ones(len(sensors), bool))
    return Labelled(event_rows(edges, 4, edges.time), np.array(labels).reshape(len(sensors), -1))


def live_accuracy(name, sequence):
    said = create(name).fit([sequence], 4).filter(sequence.rows)[0].argmax(axis=2)
    return (said == sequence.labels).all(axis=1).mean()


def test_the_hierarchical_hmm_tells_activities_apart_by_their_durations_alone():
    sequence = events(([1] + [0] * 6) * 60, [1, 2, 2, 2, 3, 3, 3] * 60)
    beliefs = {
        name: create(name).fit([sequence], 4).filter(sequence.rows)[0] for name in ("hierarchical-hmm", "joint-hmm")
    }
    in_truth = {name: own[np.arange(420), 0, sequence.labels[:, 0]].mean() for name, own in beliefs.items()}
    assert in_truth["hierarchical-hmm"] > 0.95
    assert in_truth["joint-hmm"] < 0.8


def test_the_hierarchical_hmm_remembers_the_activity_of_someone_who_is_silent_for_a_while():
    doing = np.random.default_rng(0).integers(1, 3, size=60)
    sensors = [sensor for own in doing for sensor in (own, 3, 3, 0)]  # only the first shows which activity it is
    sequence = events(sensors, [labels for own in doing for labels in ([own, 0], [0, 3], [0, 3], [own, 0])])
    assert live_accuracy("hierarchical-hmm", sequence) > 0.98
    assert live_accuracy("joint-hmm", sequence) < 0.92


def test_the_upper_layer_tells_apart_by_their_order_what_the_lower_confuses():
    sequence = events([1, 0, 2, 0] * 50, [0, 1, 2, 3] * 50)  # activities 1 and 3 look alike
    model = create("layered-hmm").fit([sequence], 4)
    assert (model._bank.filter(sequence.rows)[0].argmax(axis=2) == sequence.labels).mean() < 0.8
    assert live_accuracy("layered-hmm", sequence) == 1
