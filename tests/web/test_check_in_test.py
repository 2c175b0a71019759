import pytest
from playwright.sync_api import expect

from kettleon.home.settings import CheckInSettings
from kettleon.store.check_ins import TEST_WITHIN, finish_test
from support.page import tap

BUTTON = "Play a test in the home"
SETTINGS = CheckInSettings(speakers=("media_player.kitchen",), lights=("light.lounge",))


@pytest.mark.browser
def test_the_button_waits_for_the_service_and_then_shows_what_was_played(page, site):
    site.go_live()
    site.redescribe(check_in=SETTINGS)
    site.alert("Is all well?", "check_in", "info")
    page.goto(site.url + "alerts")
    expect(page.get_by_role("article").get_by_role("button")).to_have_count(0)
    tap(page, BUTTON)
    expect(page.get_by_role("button", name=BUTTON)).to_be_disabled()
    site.write(finish_test, {"media_player.kitchen": "it is <b>muted</b>", "light.lounge": None})
    page.reload()
    expect(page.locator("#check-ins")).to_contain_text("media_player.kitchen: not played; it is <b>muted</b>.")
    expect(page.locator("#check-ins")).to_contain_text("light.lounge: played.")


def test_a_test_is_not_promised_when_nothing_could_play_it(site):
    assert BUTTON not in site.get("alerts").text
    assert "speaker or light is set up" in site.post("check-in").text
    site.redescribe(check_in=SETTINGS)
    assert "not watching" in site.post("check-in").text
    site.go_live()
    assert "about to be played" in site.post("check-in").text
    site.now += TEST_WITHIN
    assert "did not take it up" in site.get("alerts").text


def test_the_report_leaves_check_ins_out(site):
    site.alert("Is all well?", "check_in", "info")
    assert "Is all well?" in site.get("day").text
    assert "Is all well?" not in site.get("report").text
