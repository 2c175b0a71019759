import pickle
import zlib
from collections import deque
from datetime import date
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from kettleon.daemon.snapshots import fingerprint, pack, unpack
from kettleon.home.activities import Category
from kettleon.home.config import Home
from kettleon.store.database import Store


def test_plain_state_comes_back_the_same():
    state = [
        ZoneInfo("Pacific/Auckland"),
        deque([date(2025, 1, 1)], 3),
        Category.AWAY,
        np.float64(2),
        Home(pets=["cat"]),
    ]
    assert unpack(pack(state)) == state
    assert unpack(pack(np.random.default_rng(1))).random() == np.random.default_rng(1).random()


@pytest.mark.parametrize("thing", [print, getattr, Path, Store, np.load, fingerprint])
def test_a_snapshot_cannot_name_a_function_or_a_class_that_does_io(thing):
    with pytest.raises(pickle.UnpicklingError):
        unpack(zlib.compress(pickle.dumps(thing)))


def test_a_changed_home_has_another_fingerprint():
    assert fingerprint(Home()) == fingerprint(Home()) != fingerprint(Home(pets=["cat"]))
