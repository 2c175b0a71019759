from datetime import date
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.clock import HOUR, MINUTE, local
from kettleon.home.config import Resident
from kettleon.store.estimates import episode_rows
from kettleon.store.timeline import read_activities
from support.page import CLOCK, SCENARIO, site_of, tap
from support.pipeline import replay_into

pytestmark = pytest.mark.browser

DAY = "day?date=2024-01-11"
LABELS = "SELECT resident, activity, local_start, local_end FROM labels ORDER BY started_at, resident"


def diary(page, name="Mum"):
    return page.get_by_role("region", name=name).get_by_role("link")


def longest(site, activity):
    spans = site.write(read_activities, "mum", 0, CLOCK)
    return max((span for span in spans if span.activity == activity), key=lambda span: span.end - span.start)


def select(page, site, span):
    page.goto(f"{site.url}day?resident={span.resident}&start={span.start}&end={span.end}")


def wall(moment):
    return f"{local(moment, ZoneInfo(SCENARIO.timezone)):%Y-%m-%dT%H:%M}"


def retype(page, **fields):
    page.get_by_text("Another name, or other times").click()
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(text)
    tap(page, "Save")


@pytest.mark.parametrize("activity", ["away", "sleeping"])
def test_shortening_a_span(page, site, activity):
    select(page, site, span := longest(site, activity))
    retype(page, From=wall(span.start + 20 * MINUTE), To=wall(span.end - 20 * MINUTE))
    expect(page.get_by_role("status")).to_contain_text("Saved")
    moments = (span.start + 90, span.start + 21 * MINUTE, span.end - 90)
    assert [site.activity_at("mum", moment) for moment in moments] == ["unknown", activity, "unknown"]


@pytest.mark.parametrize("name", ["Mum", "Dad"])
def test_either_half_of_a_change_of_person_undoes_both(page, site, name):
    page.goto(site.url + DAY)
    diary(page, "Dad").filter(has_text="Cooking").first.click()
    tap(page, "It was Mum")
    diary(page, name).filter(has_text="corrected").click()
    tap(page, "Undo the correction")
    expect(page.get_by_role("status")).to_contain_text("Undone")
    assert site.rows(LABELS) == []


def test_a_second_tap_saves_nothing_more_and_space_does_not_undo(page, site):
    tabs = [page, page.context.new_page()]
    for tab in tabs:
        select(tab, site, longest(site, "relaxing"))
    for tab in reversed(tabs):
        tap(tab, "Working")
        expect(tab.get_by_role("status")).to_contain_text("Saved")
    expect(page.get_by_role("button", name="Undo")).not_to_be_focused()
    page.keyboard.press("Space")
    assert len(site.rows(LABELS)) == 1
    tap(page, "Undo")
    expect(page.get_by_role("status")).to_contain_text("Undone")
    assert site.rows(LABELS) == []


def test_a_new_name_keeps_its_capitals_and_is_for_once_until_asked_to_be_learned(page, site):
    select(page, site, longest(site, "relaxing"))
    retype(page, Activity="GP visit")
    expect(page.get_by_role("status")).to_contain_text("Saved, for this once")
    diary(page).filter(has_text="GP visit").click()
    expect(page.locator("#why h2")).to_have_text("Mum: GP visit")
    tap(page, "Learn to recognise it")
    expect(page.get_by_role("status")).to_contain_text("will learn")


def test_the_pages_own_words_are_its_own_activities(page, site):
    select(page, site, longest(site, "relaxing"))
    retype(page, Activity="Out")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    assert site.rows("SELECT activity, category FROM activities WHERE correction") == [("away", "away")]


def test_evidence_has_its_times_and_is_marked_on_its_lane_also_once_confirmed(page, site):
    dose = next(span for span in site.write(read_activities, "mum", 0, CLOCK) if "pillbox_mum" in span.evidence)
    opened = "SELECT substr(local_time, 12, 5) FROM events WHERE sensor = 'pillbox_mum' AND unixepoch(time) >= ?"
    line = f"Mum's pillbox: {site.rows(opened, dose.start - MINUTE)[0][0]}"
    select(page, site, dose)
    expect(page.locator("#why")).to_contain_text(line)
    expect(page.locator('[title^="pillbox_mum:"] path.cited').first).to_be_visible()
    tap(page, "That is right")
    expect(page.get_by_role("status")).to_contain_text("Confirmed")
    expect(diary(page).filter(has_text="corrected")).to_have_count(0)
    diary(page).filter(has_text="Medication confirmed").click()
    expect(page.locator("#why")).to_contain_text(line)


@pytest.mark.parametrize("way", [".timeline a.is-sleeping", "#diary-1 a"])
def test_a_night_is_shown_and_corrected_from_the_evening_before(page, site, way):
    midnight = SCENARIO.time(3, 0)
    night = next(span for span in site.write(read_activities, "mum", 0, CLOCK) if span.end > midnight)
    assert night.start < midnight
    page.goto(site.url + DAY)
    page.locator(way).first.click()
    expect(page.locator("#why header")).to_contain_text(f"Wed 10 Jan, {wall(night.start)[-5:]} to yesterday")
    expect(page.get_by_role("heading", level=1)).to_have_text("Thursday 11 Jan 2024")
    tap(page, "Relaxing")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    assert site.rows("SELECT unixepoch(started_at), unixepoch(ended_at) FROM labels") == [(night.start, night.end)]


def test_saving_and_undoing_keep_the_place_in_the_diary(page, site):
    page.goto(site.url + DAY)
    row = diary(page, "Dad").nth(30)
    row.click()
    for button, notice in (("Out", "Saved"), ("Undo", "Undone")):
        tap(page, button)
        expect(page.get_by_role("status")).to_contain_text(notice)
        expect(row).to_be_in_viewport()
        expect(row).to_be_focused()


def test_an_end_before_the_start_is_explained_in_the_form_which_keeps_what_was_typed(page, site):
    select(page, site, span := longest(site, "relaxing"))
    retype(page, Activity="GP visit", To=wall(span.start - HOUR))
    problem = page.get_by_role("alert").filter(has_text="Not saved: the end must come after the start")
    expect(problem).to_be_in_viewport()
    expect(page.get_by_label("To", exact=True)).to_have_value(wall(span.start - HOUR))
    assert site.rows(LABELS) == []
    page.get_by_label("To", exact=True).fill(wall(span.end))
    tap(page, "Save")
    expect(diary(page).filter(has_text="GP visit")).to_have_count(1)


def test_a_named_novelty_asks_no_more(page, site):
    site.insert(episode_rows, kind="novel", started_at=CLOCK - 3 * HOUR, ended_at=CLOCK - 2 * HOUR)
    page.goto(f"{site.url}routines")
    page.get_by_role("link", name="Name it for Dad").click()
    retype(page, Activity="Painting")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    for address in ("", "routines"):
        page.goto(site.url + address)
        expect(page.get_by_text("Something new")).to_have_count(0)


def test_naming_a_routine_keeps_the_place_and_every_dose(page, site):
    doses = "SELECT * FROM activities WHERE activity = 'medication' ORDER BY started_at, resident"
    before = site.rows(doses)
    page.goto(f"{site.url}routines")
    card = page.locator(".routine").filter(has=page.get_by_role("heading", name="Living TV, living sofa"))
    card.get_by_text("Name it").click()
    card.get_by_label("What is it?").fill("Watching the BBC")
    card.get_by_role("button").click()
    expect(card.get_by_text("Named Watching the BBC")).to_be_in_viewport()
    assert site.rows(doses) == before


@pytest.mark.parametrize("width", [360, 1200])
def test_long_names_are_shown_whole_on_the_lanes(page, site, width):
    name = "Margaret Elizabeth Featherstonehaugh-Cholmondeley the"
    site.redescribe(residents={"mum": Resident(name=f"{name} elder"), "dad": Resident(name=f"{name} younger")})
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(site.url + DAY)
    page.locator(".lanes").evaluate("lanes => lanes.open = true")
    cut = page.locator(".timeline > .name").evaluate_all("names => names.map(n => n.scrollWidth > n.clientWidth)")
    assert len(cut) > 10
    assert not any(cut)


def london(tmp_path, first_day):
    simulation = simulate(Scenario(days=2, timezone="Europe/London", start=first_day))
    return site_of(replay_into(tmp_path / "home.db", simulation.home, simulation.events, simulation.end))


def test_the_hour_that_comes_twice_is_explained_and_either_can_be_chosen(page, tmp_path):
    with london(tmp_path, date(2024, 10, 26)) as site:
        page.goto(f"{site.url}day?date=2024-10-27")
        expect(page.locator("#timeline")).to_contain_text("went back from 02:00 to 01:00, so this day lasts 25 h")
        diary(page).first.click()
        retype(page, Activity="Reading", From="2024-10-27T01:40", To="2024-10-27T01:20")
        expect(page.get_by_text("choose which is meant")).to_be_visible()
        page.get_by_label("If that start came twice").select_option(label="Before the clocks went back")
        page.get_by_label("If that end came twice").select_option(label="After they went back")
        tap(page, "Save")
        diary(page).filter(has_text="Reading").click()
        expect(page.locator("#why header")).to_contain_text("01:40 BST to 01:20 GMT · 40 min")


def test_the_hour_that_never_came_is_explained_and_refused(page, tmp_path):
    with london(tmp_path, date(2024, 3, 30)) as site:
        page.goto(f"{site.url}day?date=2024-03-31")
        expect(page.locator("#timeline")).to_contain_text("went forward from 01:00 to 02:00, so this day lasts 23 h")
        diary(page).first.click()
        retype(page, To="2024-03-31T01:30")
        expect(page.get_by_text("so it never came")).to_be_visible()
        assert site.rows(LABELS) == []
