import csv
import io
import re
from datetime import date
from zoneinfo import ZoneInfo

import pytest

from kettleon.home.alerts import Measure, Resolution
from kettleon.home.clock import HOUR
from kettleon.home.config import Home, Sensor
from kettleon.home.events import Event, Events, State
from kettleon.store.alerts import resolve_alert
from kettleon.web.charts.geometry import Window
from kettleon.web.charts.lanes import sensor_lanes
from kettleon.web.charts.trend import Point, draw_trend
from support.page import CLOCK, SCENARIO


def test_a_day_lists_the_activities_of_the_view_in_local_time(site):
    diary = site.get("day", date="2024-01-10").text.split('aria-label="Dad"')[1]
    starts = site.rows(
        "SELECT substr(local_start, 12, 5) FROM activities WHERE resident = 'dad'"
        " AND local_end > '2024-01-10 00:00:00' AND local_start < '2024-01-11' ORDER BY started_at"
    )
    assert len(starts) > 5
    assert re.findall(r'<time class="soft">(.*?)<', diary) == [start for (start,) in starts]


def test_a_selected_span_says_why(site):
    text = site.get("day", resident="dad", start=SCENARIO.time(2, 1), end=SCENARIO.time(2, 4)).text
    why = text.split('id="why"')[1].split("</section>")[0]
    assert "Dad: In bed" in why
    assert "Dad&#39;s bed" in why


def test_a_day_outside_the_record_says_what_there_is(site):
    assert "The record runs from 8 Jan 2024 to 12 Jan 2024" in site.get("day", date="2030-01-01").text


@pytest.mark.parametrize(
    "address", ["day?date=0001-01-01", "day?part=noon", "trends?days=0", "trends?resident=x", "export?view=cache"]
)
def test_a_bad_address_gets_a_plain_refusal(site, address):
    reply = site.get(address)
    assert reply.status_code == 400
    assert "That did not work" in reply.text


@pytest.mark.parametrize("answer", ["acknowledge", "snooze", "expected", "new_normal"])
def test_an_answer_reaches_the_alerts_view(site, answer):
    site.post("answer", alert=site.alert(kind="drift", severity="notice"), answer=answer)
    [(given, acknowledged, snoozed)] = site.rows("SELECT answer, acknowledged_at, snoozed_until FROM alerts")
    assert (given, bool(acknowledged), bool(snoozed)) == (answer, answer != "snooze", answer == "snooze")


def test_the_history_of_alerts_is_paged_with_none_lost(site):
    for number in range(35):
        site.alert(f"Alert {number}.", evidence=("stove",))
        site.write(resolve_alert, Resolution(CLOCK, f"Alert {number}."))
    first = site.get("alerts").text
    second = site.get(re.search(r'rel="next" href="(.*?)"', first)[1]).text
    assert re.findall(r"Alert (\d+)\.", first + second) == [str(number) for number in reversed(range(35))]
    assert "Evidence: kitchen stove sensor" in first


def test_an_alert_is_marked_on_its_own_residents_trend(site):
    site.alert(kind="drift", severity="notice", resident="dad", measure="wake_time")
    assert [site.get("trends", resident=who).text.count('class="raised"') for who in ("mum", "dad")] == [0, 1]


def test_a_download_is_the_view_from_the_first_day_asked_for(site):
    rows = list(csv.DictReader(io.StringIO(site.get("export", view="activities", first="2024-01-12").text)))
    assert len(rows) == site.rows("SELECT count(*) FROM activities WHERE local_date = '2024-01-12'")[0][0] > 0


def test_hours_follow_the_clocks_on_the_day_they_go_forward():
    zone, day = ZoneInfo("Europe/London"), date(2024, 3, 31)
    marks = {words: share for share, words in Window.of_days(day, day, zone).hour_marks(zone)}
    assert marks["03:00"] == pytest.approx(2 / 23)


def test_a_lane_holds_a_state_but_not_a_pulse():
    sensors = {
        "mat": Sensor(kind="pressure"),
        "contact": Sensor(kind="pressure", inverted=True),
        "pir": Sensor(kind="motion", reports="pulse"),
        "idle": Sensor(kind="door"),
    }
    said = [(-1, "mat", State.ON), (6, "mat", State.OFF), (12, "contact", State.OFF), (12, "pir", State.ON)]
    events = Events.of(Event(hour * HOUR + 1, sensor, state) for hour, sensor, state in said)
    lanes = sensor_lanes(Home(sensors=sensors), events, Window(0, 24 * HOUR), clock=18 * HOUR + 1)
    assert {lane.sensor: lane.active.split("v")[0] for lane in lanes} == {
        "mat": "M0 0h181",
        "contact": "M360 0h181",
        "pir": "M360 0h1",
    }


def test_a_trend_breaks_at_a_missing_day_and_leaves_poorly_seen_days_out_of_the_median():
    days = [(1, 2, 1), (2, 2, 1), (3, None, 0), (4, 9, 0.3), (5, 9, 0.3)]
    measures = [Measure(date(2024, 1, day), None, "night_bathroom", value, seen) for day, value, seen in days]
    trend = draw_trend(list(map(Point, measures)), date(2024, 1, 1), date(2024, 1, 5), [])
    assert (trend.line.count("M"), trend.hollow_dots.count("M"), *trend.typical) == (2, 2, 2, 2, False)
