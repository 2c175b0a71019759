import numpy as np

from kettleon.home.frame import Edges
from kettleon.recognition.features.segments import segment_rows
from kettleon.recognition.models.recogniser import Labelled
from kettleon.recognition.models.registry import create

HALL, STAIRS, DOOR, GARDEN, SHED = range(5)


def walks(routes):
    segments = [Edges(np.arange(2.0), np.array(route), np.ones(2, bool)) for route in routes]
    return segment_rows(segments, 5, [0] * len(routes))


def lattice(routes, activities):
    return create("context-lattice").fit([Labelled(walks(routes * 10), np.array(activities * 10)[:, None])], 2)


def test_a_conjunction_tells_what_none_of_its_facts_does():
    routes = [(HALL, DOOR), (HALL, GARDEN), (STAIRS, DOOR), (STAIRS, GARDEN)]
    beliefs = lattice(routes, [0, 1, 1, 0]).smooth(walks(routes))[:, 0]
    assert (beliefs[np.arange(4), [0, 1, 1, 0]] > 0.9).all()


def test_a_context_that_was_never_seen_gets_what_its_parts_suggest():
    model = lattice([(HALL, DOOR), (STAIRS, GARDEN)], [0, 1])
    assert model.decode(walks([(HALL, SHED), (STAIRS, SHED)])).tolist() == [[0], [1]]
