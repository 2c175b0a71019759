import io

import numpy as np
import pytest

from kettleon.recognition.supervised import stored
from support.taught_home import taught_model


def arrays_in(content):
    return dict(np.load(io.BytesIO(content)))


def test_version_1_which_also_held_the_outer_doors_is_read_whole():
    arrays, old = arrays_in(stored.encode(taught_model())), io.BytesIO()
    np.savez(old, **arrays, exits=np.array([3]))
    np.testing.assert_equal(arrays_in(stored.encode(stored.decode(1, old.getvalue()))), arrays)


def test_a_later_version_is_refused():
    with pytest.raises(ValueError, match="unknown"):
        stored.decode(stored.VERSION + 1, stored.encode(taught_model()))
