import pytest
from playwright.sync_api import expect

from kettleon.home.people import Contact
from kettleon.store.alerts import take_up_delivery
from support.page import double_tap, fits, ingress, site_of, tap

pytestmark = pytest.mark.browser

NOTE = "Rang her, <she> is fine"


def test_a_note_outlasts_a_refresh_and_a_double_tap_under_ingress(page, database):
    page.clock.install()
    contact = Contact("1 Elm Road", "+44 (0)20 7946 0000")
    with site_of(database, contact=lambda: contact, ingress_from="127.0.0.1") as site, ingress(site.url) as url:
        site.go_live()
        number = site.alert()
        page.goto(url)
        expect(page.get_by_role("link", name="Ring the home")).to_have_attribute("href", "tel:+442079460000")
        expect(page.locator(".alert")).to_contain_text("1 Elm Road")
        page.get_by_label("A note for the others").fill(NOTE)
        site.alert("The fridge is open.", "door_open", "notice")
        page.clock.fast_forward(31_000)
        expect(page.get_by_text("The fridge is open.")).to_be_visible()
        expect(page.locator(f"#note-{number}")).to_be_focused()
        page.locator(".alert.notice").evaluate("card => card.remove()")
        double_tap(page, "I have seen this")
        expect(page.locator(".answer")).to_have_text(f"Seen by Zoë today, 20:00: “{NOTE}”")
        assert fits(page)
        assert site.rows("SELECT answered_by, note FROM alerts WHERE severity = 'urgent'") == [("Zoë", NOTE)]


def test_a_stale_tab_shows_who_was_first_and_keeps_its_own_note(page, site):
    number = site.alert()
    site.write(take_up_delivery)
    page.goto(site.invite("Tom", "answer"))
    tap(page, "Log in")
    page.get_by_label("A note for the others").fill("Driving over")
    site.join("Anna", "answer")
    site.post("answer", alert=number, answer="acknowledge")
    tap(page, "Remind me in 30 min")
    expect(page.get_by_role("status")).to_contain_text("only your note was saved")
    page.get_by_text("Add a note…").click()
    page.get_by_label("A note for the others").fill("x" * 500)
    tap(page, "Save the note")
    expect(page.locator(".answer")).to_contain_text(["Seen by Anna", "Driving over", "xxx"])
    assert fits(page)
    assert site.rows("SELECT answered_by, note_by FROM alerts") == [("Anna", "Tom")]
