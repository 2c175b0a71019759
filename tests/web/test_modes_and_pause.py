import pytest
from playwright.sync_api import expect

from kettleon.home.clock import HOUR
from kettleon.store.answers import mode_ends
from kettleon.store.privacy import current_pause
from support.page import SCENARIO, double_tap, fits, ingress, site_of, tap

pytestmark = pytest.mark.browser


def test_a_mode_takes_any_end_on_the_homes_clock_and_a_wrong_one_is_kept_beside_its_refusal(page, site):
    site.go_live()
    page.goto(site.url)
    page.get_by_text("There are visitors…").click()
    menu = page.locator("#visitors-menu")
    menu.get_by_label("Or until").fill("2025-02-20T09:30")
    tap(page, "Set")
    expect(menu.get_by_role("alert")).to_contain_text("in the next 90 days")
    expect(menu.get_by_label("Or until")).to_have_value("2025-02-20T09:30")
    assert fits(page)
    assert site.write(mode_ends, "visitors", site.now) is None
    menu.get_by_label("Or until").fill("2024-02-20T09:30")
    menu.get_by_label("Or until").press("Enter")
    expect(page.locator("#headline")).to_contain_text("until Tue 20 Feb, 09:30")
    assert site.write(mode_ends, "visitors", site.now) == SCENARIO.time(43, 9.5)


def test_a_manager_pauses_and_resumes_under_ingress_with_double_taps(page, database):
    with site_of(database, ingress_from="127.0.0.1") as site, ingress(site.url) as url:
        site.go_live()
        page.goto(url)
        page.get_by_text("Pause Kettleon…").click()
        double_tap(page, "4 hours")
        expect(page.locator("#state")).to_have_text("Paused")
        assert site.write(current_pause, site.now).end == site.now + 4 * HOUR
        site.now += 60
        double_tap(page, "Resume watching")
        expect(page.locator("#state")).to_have_text("Nothing unusual")
        assert page.url == url
