import re

from kettleon.daemon.engine import Engine
from kettleon.home.alerts import Resolution
from kettleon.home.clock import HOUR
from kettleon.home.config import Home, Resident
from kettleon.home.events import Gap
from kettleon.store.alerts import resolve_alert
from kettleon.store.database import Store
from kettleon.store.gaps import save_gap
from kettleon.store.progress import write_progress
from kettleon.store.sensors import fault_rows
from support.page import CLOCK, PAGES, site_of


def tone(site):
    return re.search(r'id="headline" class="headline (\w+)"', site.get("").text)[1]


def test_a_replayed_database_shows_as_a_recording_that_ended(site):
    text = site.get("").text
    assert tone(site) == "recording"
    assert "It ended today, 20:00" in text
    assert "Last known" in text
    assert ">Working<" not in site.get("sensors").text


def test_a_watched_home_with_nothing_wrong_is_fine(site):
    site.go_live()
    assert tone(site) == "fine"
    assert "Last known" not in site.get("").text
    assert ">Working<" in site.get("sensors").text


def test_stale_results_never_look_fine(site):
    site.go_live()
    site.now += HOUR
    assert tone(site) == "blind"
    assert "Last known" in site.get("").text
    assert "not watching" in site.get("alerts").text


def test_a_gap_never_looks_fine(site):
    site.go_live()
    site.write(save_gap, Gap(CLOCK - HOUR, None, "no connection"))
    assert tone(site) == "blind"
    assert "From 19:00 to 20:00, Kettleon could not see the home (no connection)" in site.get("day").text


def test_a_failing_part_never_looks_fine(site):
    site.go_live()
    site.write(write_progress, failures={"recognition": CLOCK})
    assert tone(site) == "blind"
    assert "recognition" in site.get("").text


def test_a_faulty_sensor_comes_first_and_is_not_counted_as_working(site):
    site.go_live()
    working = int(re.search(r"<strong>(\d+) of", site.get("").text)[1])
    site.insert(fault_rows, sensor="stove", time=CLOCK - HOUR, fault="stuck", since=CLOCK - 3 * HOUR)
    assert tone(site) == "notice"
    assert f"<strong>{working - 1} of" in site.get("").text
    first_row = site.get("sensors").text.split("<tbody>")[1].split("</tr>")[0]
    assert all(words in first_row for words in ("stove", "Stuck", "Since today, 17:00"))


def test_an_urgent_alert_stays_on_top_after_it_is_acknowledged(site):
    site.go_live()
    reply = site.post("answer", alert=site.alert(), answer="acknowledge", back="now")
    assert "Seen today, 20:00" in reply.text
    assert tone(site) == "urgent"


def test_an_urgent_alert_that_has_ended_stays_in_sight_for_a_day(site):
    site.go_live()
    site.alert("Nothing stirs.")
    site.write(resolve_alert, Resolution(CLOCK - 60, "Nothing stirs.", "There is movement again."))
    assert tone(site) == "fine"
    assert all(words in site.get("").text for words in ("Urgent, now over", "Ended 19:59. There is movement again."))
    site.write(write_progress, clock=CLOCK + 24 * HOUR)
    assert "Nothing stirs." not in site.get("").text


def test_a_mode_is_set_and_ended(site):
    site.go_live()
    assert "until tomorrow, 20:00" in site.post("mode", mode="away", hours=24).text
    assert "until tomorrow" not in site.post("mode", mode="away", hours=0).text
    assert site.post("mode", mode="away", hours=100_000).status_code == 400


def test_every_page_opens_before_there_are_any_results(tmp_path):
    with Store(tmp_path / "new.db", "create") as store:
        Engine(store, Home(residents={"mum": Resident()})).__exit__()
    with site_of(tmp_path / "new.db") as site:
        assert {site.get(page).status_code for page in PAGES} == {200}
        assert "no results yet" in site.get("").text


def test_every_page_opens_for_a_home_with_no_residents(site):
    site.redescribe(residents={}, rooms={}, sensors={})
    assert {site.get(page).status_code for page in PAGES} == {200}
    assert "A sensor reported" in site.get("trends").text
