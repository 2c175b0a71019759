"""From no config to an answered alert, and through each setting: on a phone, with the real Home Assistant."""

import os
import socket
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from kettleon.adapters.config_file import load_config
from kettleon.adapters.config_template import TEMPLATE
from kettleon.home.people import HomeAssistantUser
from support.family_home import family_home
from support.installed import started
from support.page import client_of, fits, ingress, tap
from support.pipeline import rows
from support.waiting import wait_until

pytestmark = [pytest.mark.browser, pytest.mark.home_assistant]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with family_home(tmp_path_factory.mktemp("ha")) as server:
        yield server


@contextmanager
def at_first_question(page, server, config, is_under_ingress):
    """Gives the page's address."""
    (server.folder / "pushes.jsonl").unlink(missing_ok=True)
    with ExitStack() as stack:
        if is_under_ingress:  # the draft that an app starts with, but for its two addresses
            with socket.create_server(("127.0.0.1", 0)) as probe:
                port = probe.getsockname()[1]
            draft = f"home_assistant: {{url: '{server.url}'}}\nweb: {{port: {port}, ingress_from: 127.0.0.1}}\n"
            config.with_name("config.yaml.draft").write_text(TEMPLATE.replace("home_assistant:\n", draft))
            run = stack.enter_context(started(config, environment={**os.environ, "KETTLEON_TOKEN": server.token}))
            run.awaits("An administrator of Home Assistant")
            assert "join" not in run.said()
            lodger = HomeAssistantUser(server.user_id(server.user_token), "Tom", False)
            with ingress(f"http://127.0.0.1:{port}", user=lodger) as url, client_of(url) as client:
                assert (client.get("").status_code, client.get("settings").status_code) == (503, 403)
            admin = HomeAssistantUser(server.user_id(server.token), "Anna", True)
            url = stack.enter_context(ingress(f"http://127.0.0.1:{port}", user=admin))
            page.goto(url)
        else:
            link = stack.enter_context(started(config, "--port", 0)).awaits(r"Set Kettleon up at (\S+)")
            url = link.partition("join")[0]
            page.goto(link)
            page.get_by_label("Your name").fill("Anna")
            tap(page, "Log in")
            page.get_by_label("Its address").fill(server.url)
            page.get_by_label("Access token").fill(server.token)
            assert fits(page)
            tap(page, "Next")
        yield url


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name, exact=True).click()
    page.wait_for_load_state()


def save(page):
    assert fits(page)
    page.get_by_role("button", name="Save", exact=True).dblclick()
    expect(page.get_by_role("status").first).to_have_text("Saved, and in use.")
    assert fits(page)


def set_up(page, server):
    page.get_by_label("What do you call them?").fill("Mum, Dad")
    page.get_by_label("The home's name").fill("Elm Road")
    assert fits(page)
    tap(page, "Next")

    door = page.locator('[data-sensor="binary_sensor.front_door"]')
    expect(door).to_contain_text("Shut")
    server.set("binary_sensor.front_door", "on")
    expect(door).to_have_text("Open (changed just now)")
    server.set("binary_sensor.front_door", "off")
    expect(page.get_by_role("region", name="Schlafzimmer").get_by_label("Kind of room")).to_have_value("bedroom")
    page.get_by_label("Fridge door").uncheck()
    tap(page, "Next")
    expect(page.get_by_role("region", name="Narnia")).to_contain_text("cannot tell from its name")
    expect(page.get_by_label("Fridge door")).not_to_be_checked()
    assert fits(page)
    page.get_by_label("Spare motion").uncheck()
    page.get_by_label("Fridge door").check()
    tap(page, "Next")

    expect(page.get_by_label("Front door")).to_be_checked()
    page.get_by_label("Bed pressure").select_option("Mum")
    assert fits(page)
    tap(page, "Next")

    follow(page, "Add a caregiver")
    page.get_by_label("Name", exact=True).fill("Anna")
    page.get_by_label("Annas phone").check()
    assert fits(page)
    tap(page, "Save")
    page.get_by_role("button", name="Send a test").dblclick()
    expect(page.locator("#test")).to_contain_text("Anna, by notify.mobile_app_annas_phone: sent")
    assert [push["title"] for push in server.pushes()] == ["Kettleon: test, at Elm Road"]
    assert fits(page)
    follow(page, "Next")
    assert fits(page)
    page.get_by_role("button", name="Start watching").dblclick()
    expect(page.get_by_role("link", name="See yesterday")).to_be_visible(timeout=180_000)
    assert fits(page)


@pytest.mark.parametrize("is_under_ingress", [False, True], ids=["by its link", "under ingress"])
def test_from_no_config_to_an_answered_alert_and_through_each_setting(page, server, tmp_path, is_under_ingress):
    config = tmp_path / "config.yaml"
    with at_first_question(page, server, config, is_under_ingress) as url:
        set_up(page, server)
        follow(page, "See yesterday")
        expect(page.get_by_role("region", name="Mum")).to_be_visible()
        assert rows(tmp_path / "home.db", "SELECT count(*) FROM events WHERE time < date('now')")[0][0] > 100
        assert load_config(config).sensors["binary_sensor.bed_pressure"].owner == "mum"

        server.request("services/input_button/press", {"entity_id": "input_button.pendant"})
        assert "Elm Road" in server.pushed("was pressed")[0]["title"]
        page.goto(url)
        tap(page, "I have seen this")
        wait_until(lambda: rows(tmp_path / "home.db", "SELECT 1 FROM alerts WHERE answered_by = 'Anna'"))

        change_whom_to_tell(page, server, config)
        change_what_is_watched_for(page, config)
        change_the_home(page, server, config)
        follow(page, "Settings", "Check everything")
        expect(page.get_by_role("region", name="Working", exact=True)).to_contain_text(
            "The running service is using it"
        )
        assert "kettleon " not in page.locator("main").inner_text()
        assert fits(page)
    assert "# Caregivers are told in this order" in config.read_text()
    assert server.token not in config.read_text() + (tmp_path / "output.log").read_text()


def change_whom_to_tell(page, server, config):
    follow(page, "Settings")
    assert fits(page)
    follow(page, "Whom to tell", "Add a caregiver")
    page.get_by_label("Name", exact=True).fill("Ben")
    page.get_by_label("Bens phone").check()
    save(page)
    page.get_by_role("button", name="Tell Ben sooner").dblclick()
    expect(page.get_by_role("button", name="Tell Anna sooner")).to_be_visible()
    server.request("events/kettleon_raise_alert", {"message": "The stairlift has stopped."})
    assert server.pushed("stairlift")[0]["phone"] == "mobile_app_bens_phone"

    follow(page, "Settings", "Quiet hours and messages")
    with page.context.new_page() as stale:
        stale.goto(page.url)
        page.get_by_label("From", exact=True).fill("21:00")
        save(page)
        stale.get_by_label("From", exact=True).fill("23:00")
        tap(stale, "Save")
        expect(stale.locator(".wrong")).to_contain_text("changed this meanwhile, to “21:00”")
        expect(stale.get_by_label("From", exact=True)).to_have_value("23:00")
    assert str(load_config(config).notify.quiet_hours.start) == "21:00:00"


def change_what_is_watched_for(page, config):
    follow(page, "Things not to miss", "Add a rule")
    page.get_by_label("Name", exact=True).fill("Morning pills")
    page.get_by_label("Pillbox").check()
    page.get_by_label("By", exact=True).fill("10:00")
    save(page)
    follow(page, "Settings", "Expected visits", "Add a visit")
    page.get_by_label("Name", exact=True).fill("Carer")
    page.get_by_label("At", exact=True).fill("08:30")
    page.get_by_label("Minutes that it lasts").fill("an hour")
    page.get_by_label("Sunday").uncheck()
    tap(page, "Save")
    expect(page.locator(".wrong")).to_contain_text("Write a whole number")
    assert fits(page)
    page.get_by_label("Minutes that it lasts").fill("60")
    save(page)
    follow(page, "Settings", "Asking first")
    page.get_by_label("Lamp").check()
    save(page)
    follow(page, "Asking first")
    tap(page, "Play a test")
    expect(page.locator("#test")).to_contain_text("light.lamp: played")
    follow(page, "Settings", "Limits")
    page.get_by_label("Minutes in the bathroom").fill("60")
    save(page)
    saved = load_config(config)
    assert (list(saved.alerts.missed), len(saved.visits["Carer"].days)) == (["Morning pills"], 6)
    assert (saved.check_in.lights, saved.alerts.overstay_minutes) == (("light.lamp",), 60)


def change_the_home(page, server, config):
    follow(page, "Name and address")
    page.get_by_label("Address").fill("1 Elm Road")
    save(page)
    follow(page, "Residents", "Add a resident")
    page.get_by_label("Name").fill("Gran")
    save(page)
    follow(page, "Settings", "Rooms", "Schlafzimmer")
    page.get_by_label("Whose it is").select_option("Mum")
    save(page)

    server.set("binary_sensor.hall_motion", "unavailable")
    follow(page, "Settings")
    page.locator("main").get_by_role("link", name="Sensors").click()
    expect(page.locator('[data-sensor="binary_sensor.hall_motion"]')).to_have_text("Unavailable")
    assert fits(page)
    follow(page, "Hall motion")
    page.get_by_label("Replace it with").select_option("Spare motion")
    save(page)
    server.set("binary_sensor.hall_motion", "off")
    saved = load_config(config)
    successor = saved.sensors["binary_sensor.spare_motion"]
    assert (successor.room, successor.formerly) == ("hall", ("binary_sensor.hall_motion",))
    assert (saved.address, list(saved.residents)) == ("1 Elm Road", ["mum", "dad", "gran"])
    assert saved.rooms["schlafzimmer"].owner == "mum"
