import numpy as np

from kettleon.recognition.supervised.feature_selection import select_inputs


def test_a_rare_activity_keeps_its_own_input_beside_many_that_speak_for_a_common_one():
    random = np.random.default_rng(0)
    activity = random.choice(3, 2000, p=[0.5, 0.49, 0.01])
    inputs = random.uniform(0, 0.2, (2000, 30)).astype(np.float32)
    inputs[:, :10] += (activity == 0)[:, None]
    inputs[:, 29] += activity == 2
    inputs[::7, 29] = np.nan
    chosen = select_inputs(inputs, np.eye(3)[activity][:, None], 4)
    assert chosen[-1] == 29
    assert (chosen[:-1] < 10).all()


def test_a_small_home_keeps_every_input():
    assert select_inputs(np.zeros((5, 3), np.float32), np.ones((5, 1, 2)), 3).tolist() == [0, 1, 2]
