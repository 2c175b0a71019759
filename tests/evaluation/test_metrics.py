import numpy as np
import pytest

from kettleon.evaluation.api import (
    UNLABELLED,
    Score,
)


def test_a_row_is_right_only_if_every_labelled_resident_is():
    truth = np.array([[0, 1], [0, 1], [2, UNLABELLED], [UNLABELLED, UNLABELLED]])
    score = Score("model", tuple("abcd"), truth, np.array([[0, 1], [0, 3], [2, 0], [1, 1]]), ("mum", "dad"))
    assert score.accuracy == pytest.approx(2 / 3)
    assert score.per_resident == {"mum": 1, "dad": 0.5}
    assert score.per_activity == {"a": (2, 1, 1, 1), "b": (2, 1, 0.5, pytest.approx(2 / 3)), "c": (1, 1, 1, 1)}
    assert score.macro_f1 == pytest.approx(8 / 9)
    assert score.confusion.tolist() == [[2, 0, 0, 0], [0, 1, 0, 1], [0, 0, 1, 0], [0, 0, 0, 0]]


@pytest.mark.filterwarnings("error")
def test_an_activity_that_is_never_named_scores_nothing():
    score = Score("model", ("a", "b"), np.array([[0], [1]]), np.array([[0], [0]]), ("mum",))
    assert score.as_json()["per_activity"]["b"] == {"examples": 1, "precision": 0, "recall": 0, "f1": 0}
