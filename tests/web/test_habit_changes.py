"""A new habit in a simulated home, from the replay to the page, the report, the views and `erase`."""

import shutil
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from kettleon.store.database import Store
from kettleon.store.erasure import forget_before
from support.changed_home import ONSET, SCENARIO, in_the_kitchen_at_night, plain
from support.pipeline import replay_into, rows
from support.recordings import succeeds

END = SCENARIO.time(ONSET + 9, 1)
PATTERN = "In the kitchen between 01:00 and 04:00"


@pytest.fixture(scope="module")
def replayed(tmp_path_factory):
    path = tmp_path_factory.mktemp("habit") / "home.db"
    return replay_into(path, plain().home, in_the_kitchen_at_night().between(0, END), END)


@pytest.fixture
def database(replayed, tmp_path):
    return shutil.copy(replayed, tmp_path / "home.db")


def test_the_views_give_the_change_and_its_days(database):
    columns = "resident, pattern, direction, since, ended_on, mean_before, days_after, mean_after >= 14"
    assert rows(database, f"SELECT {columns} FROM habit_changes") == [
        ("mum", PATTERN, "up", "2024-01-29", None, 0, 9, 1)
    ]
    phases = rows(database, "SELECT phase, max(value) > 0 FROM habit_change_days GROUP BY phase")
    assert phases == [("after", 1), ("before", 0)]


def test_the_report_has_it(database, tmp_path):
    succeeds("report", "--db", database, "--out", tmp_path / "report.html")
    assert f"<h3>{PATTERN}</h3>" in (tmp_path / "report.html").read_text()


def test_erasing_the_nights_takes_the_change_and_the_alerts_words(database):
    since, until = (datetime.fromtimestamp(SCENARIO.time(day, 0), UTC).isoformat() for day in (ONSET, ONSET + 3))
    succeeds("erase", "--since", since, "--until", until, "--yes", "--db", database)
    erased = "SELECT 1 FROM habit_change_days WHERE day BETWEEN '2024-01-29' AND '2024-01-31'"
    assert not rows(database, erased)
    assert not rows(
        database, "SELECT 1 FROM alerts WHERE message LIKE '%since%29 January%' OR message LIKE '%last 4 n%'"
    )


def test_keep_days_takes_its_old_days_and_the_page_shows_the_rest(database, site):
    with Store(database) as store:
        forget_before(store, SCENARIO.time(ONSET + 2, 0))
    assert rows(database, "SELECT days_before, days_after FROM habit_changes") == [(0, 7)]
    assert PATTERN in site.get("trends").text


@pytest.mark.browser
def test_the_alert_leads_to_its_picture(page, site):
    page.goto(f"{site.url}alerts")
    page.locator(".alert", has_text="between 01:00 and 04:00").get_by_role("link", name="See the trend").click()
    change = page.locator("#changes figure")
    expect(change).to_be_in_viewport()
    expect(change).to_contain_text("More since 29 Jan: on 9 of 9 days, 15 min a day on average. Before: on none of 2")
    assert (
        change.locator("path.after").bounding_box()["height"]
        > 10 * change.locator("path.before").bounding_box()["height"]
    )
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
