import pytest
from playwright.sync_api import expect
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from kettleon.home.settings import WebSettings
from kettleon.store.logins import Logins
from kettleon.web.guarded_app import guarded_app
from kettleon.web.pages import people
from kettleon.web.server import serving_app
from support.page import LODGER, double_tap, fits, ingress, site_of, tap

pytestmark = pytest.mark.browser


@pytest.fixture
def site(database):
    """As when other computers can reach it."""
    with site_of(database, allowed_hosts=("care.example",)) as site:
        yield site


@pytest.fixture
def anna(page, site):
    """Who manages, with People open."""
    join(page, site.invite("Anna", "manage"))
    page.goto(f"{site.url}people")
    return page


def join(page, link):
    page.goto(link)
    tap(page, "Log in")
    page.wait_for_url(link.partition("join")[0])


def invite(page, name, role="answer", press=tap):
    form = page.get_by_role("form", name="Invite someone")
    form.get_by_label("Name").fill(name)
    form.get_by_label("They may").select_option(role)
    press(page, "Make a link")
    expect(page.get_by_role("heading", name=f"Send this link to {name}")).to_be_visible()
    return shown_link(page)


def shown_link(page):
    return page.get_by_role("status").get_by_role("link").inner_text()


def open_menu(page, name, menu):
    card = page.get_by_role("article", name=name)
    card.get_by_text(menu).click()
    return card


def test_someone_is_invited_answers_by_name_and_is_withdrawn_with_a_tab_still_open(anna, other_phone, site):
    site.go_live()
    site.alert()
    join(other_phone, invite(anna, "<b>Tom</b>"))
    assert fits(anna)
    tap(other_phone, "I have seen this")
    expect(other_phone.locator(".alert")).to_contain_text("Seen by <b>Tom</b>")
    open_menu(anna, "<b>Tom</b>", "Withdraw…")
    double_tap(anna, "Withdraw this login")
    expect(anna.get_by_role("status")).to_contain_text("Withdrawn")
    other_phone.get_by_text("Close this alert…").click()
    tap(other_phone, "Close it: it is expected")
    expect(other_phone.get_by_role("heading", name="You need an invitation")).to_be_visible()
    assert site.rows("SELECT answer, answered_by FROM alerts") == [("acknowledge", "<b>Tom</b>")]


def test_double_taps_and_a_reload_give_one_login_whose_link_works_once(anna, other_phone, site):
    link = invite(anna, "Tom", press=double_tap)
    anna.reload()
    assert shown_link(anna) == link
    other_phone.goto(link)
    double_tap(other_phone, "Log in")
    expect(other_phone.get_by_role("heading", name="Mum")).to_be_visible()
    assert [(login.name, len(login.sessions)) for login in site.logins.read().logins] == [("Anna", 1), ("Tom", 1)]
    assert site.post(link).status_code == 410
    anna.reload()
    expect(anna.get_by_role("status")).to_contain_text("has been used")


def test_a_manager_who_tries_someone_elses_link_neither_uses_it_up_nor_loses_their_own_login(anna, other_phone):
    link = invite(anna, "Tom")
    anna.goto(link)
    expect(anna.get_by_role("heading", name="This link is for Tom")).to_be_visible()
    join(other_phone, link)


def test_a_second_device_leaves_the_first_logged_in(anna, other_phone):
    tap(anna, "Link for another device")
    join(other_phone, shown_link(anna))
    anna.reload()
    expect(anna.get_by_role("article", name="Anna")).to_contain_text("Logged in on 2 devices")


def test_a_name_in_use_is_refused_beside_its_field_and_kept(anna):
    form = anna.get_by_role("form", name="Invite someone")
    form.get_by_label("Name").fill("anna")
    tap(anna, "Make a link")
    expect(form.get_by_role("alert")).to_contain_text("Anna has a login already")
    expect(form.get_by_label("Name")).to_have_value("anna")


def test_the_last_manager_is_warned_before_stepping_down_leaving_or_logging_out(anna, site):
    invite(anna, "Tom", "manage")  # who may never take it up
    tap(anna, "Log out")
    expect(anna.get_by_role("alert")).to_contain_text("last browser that can manage")
    anna.goto(f"{site.url}people")
    open_menu(anna, "Anna", "Withdraw…")
    tap(anna, "Withdraw this login")
    expect(anna.get_by_role("alert")).to_contain_text("Anna is the last who can manage")
    open_menu(anna, "Anna", "Change what they may do…").get_by_label("They may").select_option("view")
    tap(anna, "Save")
    expect(anna.get_by_role("alert")).to_contain_text("Nothing has been changed yet")
    assert site.logins.read().managers
    tap(anna, "Go on anyway")
    expect(anna).to_have_url(site.url)
    assert site.logins.read().login("Anna").role == "view"


def test_a_stale_tab_cannot_bring_back_a_withdrawn_login(anna, site):
    invite(anna, "Tom")
    site.logins.withdraw("Tom")
    open_menu(anna, "Tom", "Change what they may do…")
    tap(anna, "Save")
    expect(anna.get_by_role("alert")).to_contain_text("may have been withdrawn")
    expect(anna.get_by_role("article")).to_have_count(1)


def test_under_ingress_an_administrator_lets_another_user_answer_and_then_shuts_them_out(page, other_phone, database):
    def allow(role):
        form = page.locator("form", has_text="Tom may")
        form.get_by_label("Tom may").select_option(role)
        with page.expect_navigation():
            form.get_by_role("button").click()
        expect(page.get_by_role("status")).to_contain_text("Saved")

    with (
        site_of(database, ingress_from="127.0.0.1") as site,
        ingress(site.url) as admins,
        ingress(site.url, user=LODGER) as toms,
    ):
        site.alert()
        other_phone.goto(toms)
        expect(other_phone.locator(".alert")).to_be_visible()
        expect(other_phone.get_by_role("button")).to_have_count(0)
        page.goto(f"{admins}people")
        allow("answer")
        assert page.url.startswith(admins)
        assert fits(page)
        other_phone.reload()
        double_tap(other_phone, "I have seen this")
        expect(other_phone.locator(".answer")).to_contain_text("Seen by Tom")
        allow("")
        other_phone.get_by_text("Close this alert…").click()
        tap(other_phone, "Close it: it is expected")
        expect(other_phone.get_by_role("heading", name="You may not do that")).to_be_visible()
        assert site.rows("SELECT kind, author FROM answer_rows") == [("acknowledge", "Tom")]


def test_an_app_with_no_home_asks_for_a_name_and_limits_a_login_to_some_homes(page, other_phone, tmp_path):
    logins, settings = Logins(tmp_path / "logins"), WebSettings(port=0)
    start = Route("/", lambda request: PlainTextResponse(f"{request.state.user.name}: {request.state.user.homes}"))
    app = guarded_app([start, *people.ROUTES], settings, logins, lambda: 0, open_on_loopback=False)
    app.state.homes = lambda: {"elm": "Elm Road", "oak": "Oak Lane"}
    with serving_app(app, settings) as url:
        page.goto(f"{url}join?token={logins.invite(None, 'manage', 0)}")
        page.get_by_label("Your name").fill("Anna")
        tap(page, "Log in")
        expect(page.locator("body")).to_have_text("Anna: None")
        page.goto(f"{url}people")
        page.get_by_label("Oak Lane").check()
        join(other_phone, invite(page, "Tom"))
        expect(other_phone.locator("body")).to_have_text("Tom: ('oak',)")
        open_menu(page, "Tom", "Change what they may do…").get_by_label("Elm Road").check()
        tap(page, "Save")
        expect(page.get_by_role("status")).to_contain_text("Saved")
        other_phone.reload()
        expect(other_phone.locator("body")).to_have_text("Tom: ('elm', 'oak')")
