"""One resident's stay away, and carers' visits, on the page."""

import pytest
from playwright.sync_api import expect

from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.visits import LoggedVisit
from kettleon.store.absences import current_absences
from kettleon.store.visits import replace_visits
from support.page import CLOCK, tap


def absences(site):
    return [(absence.resident, absence.end) for absence in site.write(current_absences, site.now)]


@pytest.mark.browser
def test_marking_one_resident_as_away_and_back(page, site):
    site.go_live()
    page.goto(site.url)
    page.get_by_text("Mum is away…").click()
    tap(page, "Until they are back")
    expect(page.get_by_role("heading", level=1)).to_have_text("Mum is marked as away, so Kettleon is watching less")
    expect(page.locator("#headline")).to_contain_text("Their bed, missed rules and habits raise no alert")
    expect(page.locator(".person").first).to_contain_text("marked as away")
    expect(page.get_by_text("Dad is away…")).to_have_count(0)
    assert absences(site) == [("mum", None)]
    tap(page, "Mum is back")
    expect(page.get_by_role("heading", level=1)).to_have_text("Nothing unusual")


def test_a_stale_tab_cannot_mark_the_last_one_away_or_make_a_second_stay(site):
    site.post("resident-away", resident="mum")
    site.post("resident-away", resident="mum", hours=72)
    assert "obody would be left at home" in site.post("resident-away", resident="dad").text
    assert "is not a resident" in site.post("resident-away", resident="gran").text
    assert absences(site) == [("mum", site.now + 3 * DAY)]


@pytest.mark.browser
def test_day_shows_arrivals_and_departures(page, site):
    morning, evening = CLOCK - 10 * HOUR, CLOCK - 20 * MINUTE
    visits = [
        LoggedVisit(CLOCK, None, morning, morning + 45 * MINUTE, True),
        LoggedVisit(CLOCK, "evening_carer", evening),
    ]
    site.write(replace_visits, 0, visits)
    page.goto(f"{site.url}day")
    expect(page.get_by_role("region", name="Visits").get_by_role("listitem")).to_have_text(
        [
            "A regular visit: arrived at 10:00, left at 10:45 (45 min).",
            "Evening carer: arrived at 19:40, and has not yet been seen to leave.",
        ]
    )
    page.get_by_role("link", name="The day before").click()
    expect(page.get_by_role("region", name="Visits")).to_have_count(0)
