"""What is said of a resident never contradicts an open alert."""

import pytest

from kettleon.home.alerts import Alert
from kettleon.home.config import Home, Resident
from kettleon.store.alerts import raise_alert
from kettleon.store.database import Store
from kettleon.store.description import save_home
from kettleon.store.residents import resident_rows
from kettleon.store.status import read_status
from support.pipeline import rows


@pytest.mark.parametrize(
    ("kind", "about", "believed", "shown"),
    [
        ("inactivity", None, ("other", "sleeping"), ("unknown", "unknown")),
        ("overstay", None, ("relaxing", "cooking"), ("unknown", "unknown")),
        ("overstay", None, ("bathroom", "cooking"), ("bathroom", "cooking")),
        ("not_up", "mum", ("cooking", "relaxing"), ("unknown", "relaxing")),
        ("not_up", "mum", ("sleeping", "relaxing"), ("sleeping", "relaxing")),
        ("night_exit", None, ("sleeping", "sleeping"), ("unknown", "unknown")),
        ("door_open", None, ("cooking", "relaxing"), ("cooking", "relaxing")),
    ],
)
def test_a_belief_is_shown_only_if_the_open_alerts_allow_it(tmp_path, kind, about, believed, shown):
    with Store(tmp_path / "home.db", "create") as store, store.writing() as connection:
        save_home(connection, Home(residents={"mum": Resident(), "dad": Resident()}))
        for key, activity in zip(("mum", "dad"), believed, strict=True):
            connection.execute(resident_rows.update().where(resident_rows.c.key == key).values(activity=activity))
        raise_alert(connection, Alert(1_800_000_000, kind, kind, "urgent", "", about), deliver=False)
        in_status = {row.resident: row.activity for row in read_status(connection, 1_800_000_000).residents}
    assert (in_status["mum"], in_status["dad"]) == shown
    assert rows(tmp_path / "home.db", "SELECT activity FROM resident_cards") == [(activity,) for activity in shown]
