"""The page, left open in a browser, beside the running service."""

import re
from math import ceil

import pytest
from playwright.sync_api import expect

from kettleon.home.settings import WebSettings
from kettleon.store.answers import set_mode
from kettleon.web.server import serving
from support.live import BATHROOM, BED, DOOR, HALL, KITCHEN, live_home  # noqa: F401
from support.page import tap
from support.pipeline import rows

pytestmark = pytest.mark.browser


@pytest.fixture
def url(home, page):
    page.clock.install()
    home.start()
    home.move(BED, BATHROOM, DOOR, HALL, KITCHEN)
    home.wait(2)
    with serving(home.store, WebSettings(port=0), lambda: ceil(home.time)) as url:
        yield url


def refresh(page):
    with page.expect_response(lambda response: response.request.resource_type == "fetch"):
        page.clock.fast_forward(16_000)


def collapse_in_the_bathroom(home):
    home.move(HALL, BATHROOM)
    home.wait(48)


def lose(home, *sensors):
    for sensor in sensors:
        home.server.set(sensor, "unavailable")
    home.settle()


def close(page):
    page.get_by_text("Close this alert…").click()
    tap(page, "Close it: it is expected")


def answers(home):
    return rows(home.path, "SELECT answer, resolved_at NOTNULL FROM alerts WHERE kind = 'overstay' ORDER BY id")


def test_a_failed_hub_shows_at_once_and_no_answer_turns_it_green(home, page, url):
    lose(home, HALL, KITCHEN, BATHROOM, BED)
    page.goto(url)
    expect(page.locator("#state")).to_have_text("Cannot see")
    expect(page.locator("#headline")).to_contain_text("Not working: hall motion, kitchen motion, bathroom motion")
    expect(page.get_by_text("1 of 5")).to_be_visible()
    last_known = page.get_by_text("Last known").inner_text()
    home.wait(35)
    refresh(page)
    close(page)
    home.wait(60)
    page.reload()
    expect(page.locator("#state")).to_have_text("Cannot see")
    expect(page.get_by_text("Last known")).to_have_text(last_known)
    assert home.gaps()[-1] == ("most sensors unavailable", None)


def test_an_open_sensors_tab_shows_each_sensor_as_it_is_now(home, page, url):
    page.goto(f"{url}sensors")
    kitchen = page.get_by_role("row", name="Kitchen motion")
    expect(kitchen).to_contain_text("Working")
    lose(home, KITCHEN)
    refresh(page)
    expect(kitchen).to_contain_text("Unavailable")
    expect(page.locator("#state")).to_have_text("Worth a look")
    for _ in range(5):
        home.move(BED, HALL)
        home.wait(25)
    assert home.alerts()[-1][0] == "sensor_fault"
    home.server.set(KITCHEN, "off")
    home.settle()
    refresh(page)
    expect(kitchen).to_contain_text("Working")
    page.goto(url)
    expect(page.locator("#state")).to_have_text("Nothing unusual")
    expect(page.locator(".alert")).to_contain_text("is working again")
    expect(page.get_by_text("Check its battery")).to_have_count(0)


def test_a_sensor_that_is_distrusted_is_not_called_working(home, page, url):
    home.server.set(KITCHEN, "on")
    home.wait(65)
    page.goto(f"{url}sensors")
    expect(page.get_by_role("row", name="Kitchen motion")).to_contain_text("May be stuck")


@pytest.mark.parametrize(
    ("mode", "length", "effect"),
    [("Everyone is away…", "3 days", "Stillness, the bathroom"), ("There are visitors…", "4 hours", "out at night")],
)
def test_a_mode_is_in_the_banner_with_what_it_turns_off(page, url, mode, length, effect):
    page.goto(url)
    page.get_by_text(mode).click()
    tap(page, length)
    expect(page.locator("#state")).to_have_text("Watching less")
    expect(page.locator("#headline")).to_contain_text(effect)
    tap(page, "End this now")
    expect(page.locator("#state")).to_have_text("Nothing unusual")


def test_a_second_tap_on_the_same_spot_does_nothing(home, page, url):
    collapse_in_the_bathroom(home)
    page.goto(url)
    box = page.get_by_role("button", name="I have seen this").bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.click(*spot)
    expect(page.locator(".alert")).to_contain_text("Nobody else will be called about this one")
    for _ in range(3):
        page.mouse.click(*spot)
    home.wait(2)
    assert answers(home) == [("acknowledge", False)]


def test_closing_an_urgent_alert_says_what_it_does_and_can_be_undone(home, page, url):
    collapse_in_the_bathroom(home)
    page.goto(url)
    page.get_by_text("Close this alert…").click()
    expect(page.locator(".alert")).to_contain_text("Nobody more is called")
    tap(page, "Close it: it is expected")
    expect(page.locator(".alert")).to_contain_text("Marked as expected")
    home.wait(2)
    refresh(page)
    expect(page.locator("#headline")).to_contain_text("An urgent alert was closed")
    tap(page, "Undo: open it again")
    expect(page.locator("#state")).to_have_text("Urgent")
    home.wait(10)
    assert answers(home) == [("acknowledge", True), (None, False)]
    assert rows(home.path, "SELECT count(*) FROM deliveries WHERE alert = 2 AND caregiver = 'anna'") == [(1,)]


def test_a_stale_card_cannot_close_the_next_alert(home, page, url):
    collapse_in_the_bathroom(home)
    page.goto(f"{url}alerts")
    home.move(BATHROOM, HALL, KITCHEN)
    home.wait(3)
    collapse_in_the_bathroom(home)
    close(page)
    expect(page.get_by_role("status")).to_contain_text("nothing was changed")
    home.wait(2)
    assert answers(home) == [(None, True), (None, False)]


def test_an_open_alerts_tab_keeps_step_with_its_badge_and_no_old_word_covers_a_new_alert(home, page, url):
    page.goto(f"{url}alerts")
    collapse_in_the_bathroom(home)
    refresh(page)
    expect(page.locator("#state")).to_have_text("Urgent")
    tap(page, "I have seen this")
    expect(page.get_by_text("Nobody else will be called")).to_be_visible()
    home.move(BATHROOM, HALL, KITCHEN)
    home.wait(3)
    collapse_in_the_bathroom(home)
    refresh(page)
    expect(page.locator(".alert")).to_have_count(2)
    expect(page.get_by_text("Nobody else will be called")).to_have_count(0)


def test_snoozed_shows_only_while_a_reminder_is_to_come(home, page, url):
    collapse_in_the_bathroom(home)
    page.goto(url)
    tap(page, "Remind me in 30 min")
    expect(page.locator(".alert")).to_contain_text("Snoozed until 08:21")
    tap(page, "I have seen this")
    expect(page.locator(".alert")).not_to_contain_text("Snoozed")


def test_downtime_is_listed_once_history_has_filled_it(home, page, url):
    home.cut_off()
    home.time += 3600
    home.server.reachable = True
    home.connected()
    home.wait(2)
    page.goto(f"{url}sensors")
    expect(page.locator("section", has_text="was not watching")).to_contain_text("for 1 h")


def test_nobody_is_said_to_be_about_the_house_under_an_alert_that_has_them_in_the_bathroom(home, page, url):
    collapse_in_the_bathroom(home)
    page.goto(url)
    with home.store.writing() as connection:  # recognition is then no longer sure that it is she who is in there
        set_mode(connection, "visitors", home.time, home.time + 9000)
    for happening in (home.settle, home.cut_off):
        happening()
        home.wait(6)
        page.reload()
        expect(page.get_by_text("Mum may need help in the bathroom")).to_be_visible()
        assert "About the house" not in page.inner_text("main")


def test_while_blind_the_last_known_activity_keeps_its_true_start(home, page, url):
    home.wait(13)
    home.move(HALL, BATHROOM)
    home.wait(20)
    home.cut_off()
    home.wait(6)
    page.goto(url)
    expect(page.get_by_text(re.compile("Since 07:1"))).to_be_visible()
