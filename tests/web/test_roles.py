import re

import pytest

from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.errors import KettleonError
from kettleon.home.settings import CheckInSettings, WebSettings
from kettleon.store.logins import INVITATION_LIFE
from kettleon.web.app import build_app
from support.page import ADMIN, CLOCK, LODGER, PAGES, PASSWORD, SCENARIO, password_file, recorded_home, site_of

CLOSED = {"allowed_hosts": ("care.example",)}
INVITATION = {"do": "invite", "name": "Eve", "role": "manage"}


def is_in(site):
    return site.get("").url.path == "/"


def test_a_viewer_is_shown_no_form_and_every_form_is_refused(site):
    site.go_live()
    site.redescribe(check_in=CheckInSettings(lights=["light.hall"]))
    site.alert()
    site.ask("mum", "eating", CLOCK - 2 * HOUR, CLOCK - HOUR)
    span = {"resident": "dad", "start": SCENARIO.time(4, 9), "end": SCENARIO.time(4, 10)}
    site.post("correct", **span, activity="nurse visit")
    site.join("Tom", "view")
    for reply in (*map(site.get, PAGES), site.get("day", **span)):
        forms = re.findall(r'<form[^>]*method="post".*?</form>', reply.text, re.DOTALL)
        assert [form for form in forms if "<button" in form and 'action="logout"' not in form] == []
    routes = build_app(site.store, WebSettings(), lambda: 0).routes
    posted_to = {route.path for route in routes if "POST" in (getattr(route, "methods", None) or ())}
    assert {"/answer", "/people"} < posted_to
    assert {site.post(path[1:]).status_code for path in posted_to - {"/login", "/join", "/logout"}} == {403}


@pytest.mark.parametrize("way_in", ["loopback", "password", "invitation"])
def test_whoever_may_only_answer_can_neither_manage_nor_pause(database, tmp_path, way_in):
    with site_of(database, password_file=password_file(tmp_path) if way_in == "password" else None) as site:
        site.go_live()
        site.post("login", password=PASSWORD)
        if way_in == "invitation":
            site.join("Tom", "answer")
        assert "Pause Kettleon" not in site.get("").text
        assert site.post("mode", mode="away", hours=1).status_code == 200
        refused = (site.get("people"), site.post("people", **INVITATION), site.post("pause", hours=1))
        assert {reply.status_code for reply in refused} == {403}


def test_logins_outlive_a_restart_and_no_file_holds_their_tokens(database, tmp_path):
    settings = {"password_file": password_file(tmp_path)}
    with site_of(database, **settings) as site:
        site.post("login", password=PASSWORD)
        jars = [dict(site.client.cookies)]
        link = site.invite("Anna", "manage")
        site.post(link)
        jars.append(dict(site.client.cookies))
    written = b"".join(file.read_bytes() for file in tmp_path.iterdir())
    assert not any(
        token.encode() in written for token in (link.partition("=")[2], *jars[0].values(), *jars[1].values())
    )
    assert b"Anna" not in database.read_bytes()
    with site_of(database, **settings) as site:
        for site.client.cookies, status in zip(jars, (403, 200), strict=True):
            assert (is_in(site), site.get("people").status_code) == (True, status)


def test_a_preview_does_not_use_up_a_link_and_time_does(database):
    with site_of(database, **CLOSED) as site:
        early, late = site.invite("Anna", "view"), site.invite("Tom", "view")
        assert (site.get(early).status_code, site.client.head(early).status_code, is_in(site)) == (200, 200, False)
        site.post(early)
        site.now += 900 * DAY
        assert "Max-Age" in site.get("").headers["set-cookie"], "each visit renews the cookie"
        site.client.cookies.clear()
        site.now += INVITATION_LIFE - 900 * DAY
        assert (site.post(late).status_code, is_in(site)) == (410, False)


def test_two_homes_on_one_computer_keep_their_logins_apart(database, tmp_path):
    (tmp_path / "other").mkdir()
    with site_of(database, **CLOSED) as one, site_of(recorded_home(tmp_path / "other"), **CLOSED) as other:
        one.join("Anna", "view")
        other.client.cookies = one.client.cookies
        assert not is_in(other)
        other.post(other.invite("Anna", "view"))
        one.client.cookies = other.client.cookies
        assert is_in(one)
        assert is_in(other)


def test_a_damaged_file_of_logins_lets_nobody_in_and_says_so(database):
    with site_of(database, **CLOSED) as site:
        site.join("Anna", "manage")
        site.logins.path.write_text("")
        reply = site.get("")
        assert (reply.status_code, "is damaged" in reply.text, "Mum" in reply.text) == (503, True, False)


def test_under_ingress_only_home_assistants_present_word_makes_a_manager(database):
    def ask():
        if not answers[-1]:
            raise KettleonError("no connection")
        return answers[-1]

    def statuses(user):
        site.now += MINUTE
        site.client.headers["X-Remote-User-Id"] = user and user.id
        return (
            site.get("").status_code,
            site.post("mode", mode="away", hours=1).status_code,
            site.get("people").status_code,
        )

    answers = [None]
    with site_of(database, ask, ingress_from="127.0.0.1") as site:
        assert statuses(ADMIN) == (200, 403, 403)
        answers.append([ADMIN, LODGER])
        assert (statuses(ADMIN), statuses(LODGER), statuses("")) == ((200, 200, 200), (200, 403, 403), (200, 403, 403))
        answers.append(None)
        assert statuses(ADMIN) == (200, 200, 403)
        answers.append([ADMIN._replace(is_admin=False)])
        assert statuses(ADMIN) == (200, 403, 403)
        site.logins.set_ingress_role(None, None)
        assert statuses(LODGER) == (403, 403, 403)


def test_outside_ingress_home_assistants_headers_count_for_nothing(site):
    assert site.client.get("people", headers={"X-Remote-User-Id": ADMIN.id}).status_code == 403
