"""The doctor's report, Trends and their CSV files, as a reader meets them in a browser."""

import csv
import re
from datetime import date, timedelta

import pytest
from playwright.sync_api import expect

from kettleon.evaluation.simulator import Fault, Scenario, simulate
from kettleon.home.alerts import Alert, Resolution
from kettleon.home.clock import DAY, HOUR
from kettleon.home.config import Resident
from kettleon.store.alerts import raise_alert, resolve_alert
from kettleon.store.measures import measure_rows
from kettleon.store.sensors import fault_rows
from support.cli import kettleon
from support.page import CLOCK, SCENARIO, site_of, tap
from support.pipeline import replay_into

pytestmark = pytest.mark.browser

COLLAPSE = "Someone may need help in the bathroom."


def download(page, name):
    with page.expect_download() as event:
        page.get_by_role("link", name=f"{name} as CSV").click()
    text = event.value.path().read_text("utf-8-sig")
    return text, list(csv.DictReader(text.splitlines()))


def medians(page, title):
    row = page.locator(".measures tr").filter(has=page.get_by_role("rowheader", name=title, exact=True))
    return [" ".join(cell.split()) for cell in row.first.locator("td").all_inner_texts()]


def measure(site, name, resident, values, last=date(2024, 1, 12)):
    """Replaces that measure's days with these, each a value and its coverage, which end on `last`."""
    own = (measure_rows.c.measure == name) & (measure_rows.c.resident == resident)
    site.write(lambda connection: connection.execute(measure_rows.delete().where(own)))
    for ago, (value, coverage) in enumerate(reversed(values)):
        day = str(last - timedelta(days=ago))
        site.insert(measure_rows, day=day, measure=name, resident=resident, value=value, coverage=coverage)


def replayed(folder, scenario, without=()):
    simulation = simulate(scenario)
    sensors = {key: sensor for key, sensor in simulation.home.sensors.items() if key not in without}
    home = simulation.home.model_copy(update={"sensors": sensors})
    return replay_into(folder / "other.db", home, simulation.events, simulation.end)


def test_one_persons_report_and_files_hold_nothing_of_anothers(page, site):
    site.alert(COLLAPSE, "overstay", evidence=("bathroom_motion",))
    site.alert("Mum has not got up.", "not_up", resident="mum")
    site.alert("Someone is still in her bed.", "not_up", evidence=("bed_mum",))
    site.alert("The sensors have not shown both Mum and Dad. Nobody is on Mum's bed sensor.", evidence=("bed_mum",))
    site.alert("Dad has not got up.", "not_up", resident="dad", evidence=("bed_dad", "bed_mum"))
    site.insert(fault_rows, sensor="bed_mum", time=CLOCK - HOUR, fault="stuck", since=CLOCK - DAY)
    page.goto(f"{site.url}trends?resident=dad")
    files = {name: download(page, name) for name in ("Measures", "Activities", "Alerts")}
    for text, rows in files.values():
        assert "mum" not in text.lower()
        assert {(row["resident"], row["whose"]) for row in rows} - {("", "the whole home")} == {("dad", "Dad")}
    assert len(files["Alerts"][1]) == 3
    assert "mum" not in site.get("export", view="events", resident="dad").text.lower()

    page.get_by_role("link", name="Report for a doctor").click()
    expect(page.locator("#resident-1 .alerts tr")).to_have_text([re.compile("Dad has not got up")])
    expect(page.locator("#household")).to_contain_text("the household’s, and not Dad’s own")  # noqa: RUF001
    expect(page.locator("#household")).to_contain_text(f"The whole home: {COLLAPSE}")
    assert not re.search(r"\bmum|her bed", page.content(), re.IGNORECASE)


def test_with_one_bed_sensor_the_others_trips_are_not_called_the_whole_homes(page, tmp_path):
    with site_of(replayed(tmp_path, Scenario(days=3), without=["bed_mum"])) as site:
        page.goto(f"{site.url}report?resident=dad")
        expect(page.locator("#resident-1")).to_contain_text("Bathroom at night")
        expect(page.locator("#household")).not_to_contain_text("Bathroom at night")
        assert ",,night_bathroom" not in site.get("export", view="daily_measures", resident="dad").text
        page.goto(f"{site.url}trends?household=1")
        expect(page.locator("#night_bathroom h2")).to_have_text("Bathroom at night (everyone but Dad)")


def test_someone_who_moved_out_keeps_their_report_and_stays_out_of_others(page, site):
    site.alert("The sensors have not shown both Mum and Dad.")
    site.redescribe(residents={"mum": Resident(name="Mum")}, sensors={})
    page.goto(f"{site.url}report?resident=mum")
    expect(page.locator("body")).to_contain_text("both Mum and another resident")
    page.goto(f"{site.url}trends")
    page.get_by_role("link", name="Dad").click()
    page.get_by_role("link", name="Report for a doctor").click()
    expect(page.locator("#resident-1")).to_contain_text("Bedtime")


def test_a_dead_sensor_is_named_with_its_dates_and_its_figures_are_left_out(page, tmp_path):
    scenario = Scenario(days=30, residents=1, pulse=True, faults=[Fault("dead", "kitchen_motion", day=10)])
    with site_of(replayed(tmp_path, scenario)) as site:
        named = re.compile(r"Kitchen motion sensor reported nothing from 17 Jan 2024, \d\d:\d\d, and is still faulty")
        page.goto(f"{site.url}report?days=14")
        expect(page.locator(".unseen")).to_contain_text(named)
        expect(page.locator("body")).not_to_contain_text("100% of this time")
        lately, period, before, _ = medians(page, "Kitchen use")
        assert (lately, period) == ("sensor fault", "sensor fault")
        assert re.match(r"\d+ (h|min)", before)
        assert "†" not in medians(page, "Bathroom at night")[1]
        page.goto(f"{site.url}trends")
        expect(page.locator(".unseen")).to_contain_text(named)
        expect(page.locator("#kitchen_use .faulty")).to_be_visible()
        kitchen = [row for row in download(page, "Measures")[1] if row["measure"] == "kitchen_use"]
        assert {row["faulty_sensors"] for row in kitchen if row["day"] > "2024-01-17"} == {"kitchen motion sensor"}


def test_days_before_a_fault_was_found_are_left_out_too(page, site):
    measure(site, "kitchen_use", "dad", [(300, 1), (320, 1), (18, 1), (15, 1)], last=date(2024, 1, 11))
    site.insert(fault_rows, sensor="kitchen_motion", time=CLOCK - HOUR, fault="silent", since=SCENARIO.time(2, 0))
    page.goto(f"{site.url}report?resident=dad")
    assert medians(page, "Kitchen use")[1] == "5 h 10 min 2 days"


def test_a_minor_sensors_fault_marks_the_figure_and_keeps_it(page, site):
    measure(site, "kitchen_use", "dad", [(300, 0.97)] * 4, last=date(2024, 1, 11))
    site.insert(fault_rows, sensor="stove", time=SCENARIO.time(0, 9), fault="silent", since=SCENARIO.time(0, 0))
    page.goto(f"{site.url}report?resident=dad")
    assert medians(page, "Kitchen use")[1] == "5 h 00 min † 4 days"


def test_an_old_alert_stays_while_it_is_open_and_an_ended_one_gives_its_ending(page, site):
    for topic in ("Still so.", "Lately over.", "Long over."):
        site.write(raise_alert, Alert(CLOCK - 40 * DAY, topic, "drift", "notice", topic, "dad"), deliver=False)
    site.write(resolve_alert, Resolution(CLOCK - HOUR, "Lately over.", "It is back to what is usual."))
    site.write(resolve_alert, Resolution(CLOCK - 35 * DAY, "Long over."))
    page.goto(f"{site.url}trends?resident=dad")
    assert [row["message"] for row in download(page, "Alerts")[1]] == ["Still so.", "Lately over."]
    page.get_by_role("link", name="Report for a doctor").click()
    expect(page.locator(".alerts td:last-child")).to_have_text(
        ["Still so. Still open.", "Lately over. Ended 12 Jan 2024, 19:00. It is back to what is usual."]
    )


def test_each_median_says_how_many_days_are_behind_it(page, site):
    measure(site, "night_bathroom", "dad", [(1, 1), (3, 1), (9, 0.6), (9, 0.6)])
    measure(site, "wake_time", "dad", [(7, 1), (9, 0.6)])
    page.goto(f"{site.url}report?resident=dad")
    assert medians(page, "Bathroom at night")[:3] == ["2 2 days", "2 2 days", "–"]  # noqa: RUF001
    assert medians(page, "Getting up")[1] == "07:00 one day only"


def test_a_chart_gives_each_days_value_and_when_a_change_began(page, site):
    measure(site, "night_bathroom", "dad", [(1, 1), (3, 1), (4, 1)])
    site.alert(kind="drift", resident="dad", measure="night_bathroom", since=SCENARIO.time(3, 0))
    for address in ("trends?resident=dad", "report?resident=dad"):
        page.goto(site.url + address)
        figure = page.locator("figure").filter(has_text="Bathroom at night").first
        expect(figure).to_contain_text("A change began by 11 Jan 2024. Alert on 12 Jan 2024.")
        day = figure.locator("[data-day]").nth(1)
        day.click()
        assert day.evaluate("day => getComputedStyle(day, '::after').content") == '"Thu 11 Jan: 3"'
        assert figure.locator(".began").bounding_box()["x"] == pytest.approx(day.bounding_box()["x"], abs=1)
    expect(page.locator(".each-day").first.get_by_role("row", name="Thu 11 Jan")).to_be_visible()


def test_measures_in_csv_have_units(page, site):
    measure(site, "bed_time", "mum", [(-1.5, 1)])
    page.goto(f"{site.url}trends")
    rows = download(page, "Measures")[1]
    assert all(row["unit"] for row in rows)
    [bedtime] = [row for row in rows if (row["resident"], row["measure"]) == ("mum", "bed_time")]
    assert (bedtime["value"], bedtime["unit"], bedtime["in_words"]) == ("-1.5", "hours from midnight", "22:30")


def test_the_report_prints_by_a_button_and_leads_back(page, site, tmp_path):
    page.add_init_script("print = () => { document.title = 'printed' }")
    page.goto(f"{site.url}trends?resident=dad&days=91")
    page.get_by_role("link", name="Report for a doctor").click()
    page.wait_for_load_state()
    tap(page, "Print")
    expect(page).to_have_title("printed")
    page.get_by_role("link", name="Back to Trends").click()
    expect(page).to_have_url(f"{site.url}trends?resident=dad&days=91")

    kettleon("report", "--db", site.store.path, "--out", tmp_path / "report.html")
    page.route("**/saved.html", lambda route: route.fulfill(path=tmp_path / "report.html"))
    page.goto(f"{site.url}saved.html")
    tap(page, "Print")
    expect(page).to_have_title("printed")


def test_in_print_each_part_has_a_head_that_browsers_repeat_on_every_sheet(page, site):
    page.goto(f"{site.url}report?resident=dad")
    page.emulate_media(media="print")
    expect(page.get_by_role("button", name="Print")).to_be_hidden()
    heads = page.locator("section > header")
    expect(heads).to_contain_text(["Dad", "Part of the report on Dad"])
    for head in heads.all():
        expect(head).to_have_css("display", "table-header-group")


def test_with_one_resident_the_whole_home_is_theirs(page, tmp_path):
    with site_of(replayed(tmp_path, Scenario(days=3, residents=1))) as site:
        page.goto(f"{site.url}trends?household=1")
        expect(page.get_by_role("heading", name="Kitchen use")).to_be_visible()
        expect(page.get_by_role("link", name="Whole home")).to_have_count(0)


def test_days_on_which_nothing_reported_are_named(page, tmp_path):
    scenario = Scenario(days=5, residents=1, faults=[Fault("dead", None, day=0.9, days=2.2)])
    with site_of(replayed(tmp_path, scenario)) as site:
        page.goto(f"{site.url}report")
        expect(page.locator(".unseen")).to_contain_text("No sensor reported at all from 9 Jan 2024 to 10 Jan 2024")
        expect(page.locator(".legend").last).to_contain_text("Could not see")
        expect(page.get_by_role("row", name="Wed 10 Jan")).not_to_contain_text(re.compile(r"\D0 min"))


def test_a_fault_that_has_ended_gives_both_dates_and_spares_later_days(page, site):
    measure(site, "kitchen_use", "dad", [(9, 1), (300, 1), (320, 1)], last=date(2024, 1, 11))
    for time, fault in ((SCENARIO.time(1, 20), "stuck"), (SCENARIO.time(2, 0), None)):
        site.insert(fault_rows, sensor="kitchen_motion", time=time, fault=fault, since=SCENARIO.time(1, 0))
    page.goto(f"{site.url}report?resident=dad")
    expect(page.locator(".unseen")).to_contain_text("was stuck on from 9 Jan 2024, 00:00 to 10 Jan 2024, 00:00.")
    assert medians(page, "Kitchen use")[1] == "5 h 10 min 2 days"
