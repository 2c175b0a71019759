import pytest

from kettleon.daemon.snapshots import fingerprint, pack, recognition_fingerprint, unpack
from kettleon.home.config import Home

PLAIN = Home(residents={"mum": {}}, sensors={"hall": {"kind": "motion"}})
NAMED = Home(residents={"mum": {"name": "Mary"}}, sensors={"hall": {"kind": "motion", "name": "the landing"}})


def test_what_is_unpacked_has_the_description_of_the_day():
    assert unpack(pack({"home": PLAIN, "clock": 60}), NAMED) == {"home": NAMED, "clock": 60}


@pytest.mark.parametrize("of", [fingerprint, recognition_fingerprint])
def test_a_fingerprint_changes_with_the_home_but_not_with_its_display_names(of):
    assert of(PLAIN) == of(NAMED) != of(PLAIN.model_copy(update={"pets": ("cat",)}))


def test_alert_settings_make_a_checkpoint_useless_but_not_a_model():
    patient = Home(**dict(PLAIN) | {"alerts": {"patience": 2}})
    assert fingerprint(patient) != fingerprint(PLAIN)
    assert recognition_fingerprint(patient) == recognition_fingerprint(PLAIN)
