"""The Sensors page and the `sensors` view say what was learned of each sensor."""

import pytest
from playwright.sync_api import expect

from kettleon.evaluation.simulator import Fault, Scenario, simulate
from kettleon.home.alerts import Doubt, FaultChange, SensorProfile
from kettleon.store.sensors import replace_faults, save_doubts, save_profiles
from kettleon.store.status import read_status
from support.page import CLOCK, site_of
from support.pipeline import replay_into, rows

AS_DESCRIBED = SensorProfile(False, False, 0, 0, None)


@pytest.fixture(scope="module")
def misbehaving(tmp_path_factory):
    faults = [
        Fault("inverted", "fridge_door"),
        Fault("ghosts", "study_motion", rate=1),
        Fault("sticky", "toilet", rate=0.2),
    ]
    simulation = simulate(Scenario(days=8, residents=1, faults=faults, twins=["hall_motion"]))
    return replay_into(tmp_path_factory.mktemp("misbehaving") / "home.db", simulation.home, simulation.events)


def test_the_view_holds_what_a_replay_learned(misbehaving):
    def where(condition):
        return [sensor for (sensor,) in rows(misbehaving, f"SELECT sensor FROM sensors WHERE {condition}")]

    assert where("inverted") == ["fridge_door"]
    assert where("edges_only") == ["toilet"]
    assert where("strays_an_hour > 0.3") == ["study_motion"]
    assert where("twin_of = 'hall_motion'") == ["hall_motion_twin"]


@pytest.mark.browser
def test_the_page_says_it_beside_each_sensor(page, misbehaving):
    with site_of(misbehaving) as site:
        page.goto(f"{site.url}sensors")
        for name, words in {
            "Kitchen fridge": "Wired the other way round",
            "Bathroom toilet": "Only its triggers are used",
            "Study motion": "Fires by itself about",
            "Hall motion 2": "Says the same as hall motion 1",
        }.items():
            expect(page.get_by_role("row", name=name).first).to_contain_text(words)
        expect(page.get_by_role("row", name="Kitchen stove").locator("p")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(
    ("finding", "words"),
    [
        ({"strays_an_hour": 0.04}, "about once a day"),
        ({"strays_an_hour": 0.25}, "about 6 times a day"),
        ({"strays_an_hour": 0.8}, "about once an hour"),
        ({"strays_an_hour": 2.2}, "about twice an hour"),
        ({"scheduled_minutes": 24}, "at the same times each day"),
        ({"edges_only": True}, "drops out while someone is on it"),
    ],
)
def test_a_finding_is_shown_until_it_no_longer_holds(site, finding, words):
    site.write(save_profiles, {"sofa": AS_DESCRIBED._replace(**finding)})
    assert words in site.get("sensors").text
    site.write(save_profiles, {"sofa": AS_DESCRIBED})
    assert words not in site.get("sensors").text


def test_sensors_that_froze_together_are_mended_only_once_all_work_again(site):
    frozen, since = ("hall_motion", "kitchen_motion"), CLOCK - 86400
    site.go_live()
    site.alert("Two sensors have frozen.", "sensor_fault", "notice", evidence=frozen)

    def verdict_with(*still_frozen):
        changes = [FaultChange(time=CLOCK - 600, sensor=key, fault="frozen", since=since) for key in still_frozen]
        site.write(replace_faults, 0, changes)
        site.write(save_doubts, {key: Doubt("frozen", since) for key in still_frozen})
        return [alert.kind for alert in site.write(read_status, site.now).alerts]

    assert verdict_with(*frozen) == verdict_with("hall_motion") == ["sensor_fault"]
    assert "Check their hub" in site.get("sensors").text
    assert "kept its last state" in site.get("trends").text
    assert verdict_with() == []
