"""The settings of alerts: who is told and when, what must not be missed, expected visits, and asking first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...home.errors import SettingError
from ...home.phrases import capital, listed
from ...home.roles import senses_hazards
from ...home.settings import WEEKDAYS, Caregiver, MissedRule, QuietHours
from ...home.visits import ExpectedVisit
from .context import Entries, Row, SettingsView, grouped
from .forms import TICKED, Answers, Field, Fields, Form, find, put
from .installation import Values

_DAYS = dict(zip(WEEKDAYS, ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"), strict=True))
_RECEIVES = {"urgent": "Only urgent alerts", "notice": "Urgent alerts and notices", "info": "Everything"}


def _on_days(days: Sequence[str]) -> str:
    return "every day" if set(days) == set(WEEKDAYS) else f"on {listed([day.title() for day in days])}"


def _caregiver_row(ctx: SettingsView, key: str) -> Row:
    caregiver = ctx.config.notify.caregivers[key]
    return Row(key, f"{_RECEIVES[caregiver.receives]}, by {', then '.join(caregiver.addresses)}")


def _caregiver_fields(ctx: SettingsView, field: Fields) -> list[Field]:
    caregiver = ctx.config.notify.caregivers.get(ctx.key or "")
    own = list(caregiver.addresses) if caregiver else []  # by names that give no URL away
    offered = ctx.found.notify_targets if ctx.found else {}
    choices = {channel: capital(offered.get(channel, channel)) for channel in (*own, *offered)}
    return [
        Field(
            "channels",
            "Reach them by",
            "ticks",
            own,
            choices=choices,
            hint="A phone is listed once it has the Home Assistant app.",
        ),
        Field(
            "url",
            "Also by mail, chat or SMS",
            "secret",
            hint="An Apprise URL, such as ntfys://ntfy.sh/a-long-topic. Only such a one works while Home Assistant is"
            " down. It is not shown again.",
        ),
        field("receives", "Tell them of", "select", choices=_RECEIVES),
        field("daily_note", "A daily note at", "time", hint="Leave it empty for none."),
    ]


def _set_channels(ctx: SettingsView, values: Values, changed: Answers) -> None:
    caregiver = ctx.config.notify.caregivers.get(ctx.key or "")
    own = {name: address.get_secret_value() for name, address in caregiver.addresses.items()} if caregiver else {}
    channels = [own.get(name, name) for name in changed.get("channels", own)] + changed.get("url", [])
    if not all(map(ctx.installation.can_use, changed.get("url", ()))):
        raise SettingError("this URL cannot be used; compare it with Apprise's page for that service", "url")
    if not channels:
        raise SettingError("choose at least one way to reach them", "channels")
    put(values, ("notify", "caregivers", ctx.key or "", "channels"), list(dict.fromkeys(channels)))


def _keep_a_caregiver(ctx: SettingsView, values: Values) -> None:
    if len(ctx.config.notify.caregivers) == 1 and not ctx.installation.is_draft:
        raise SettingError("alerts would reach nobody, so add someone else first")


CAREGIVERS = Entries(
    title="Whom to tell",
    intro="They are told in this order, until one of them answers.",
    noun="a caregiver",
    keys=("notify", "caregivers"),
    model=Caregiver,
    row=_caregiver_row,
    fields=_caregiver_fields,
    name_label="Name",
    finish=_set_channels,
    removal="They get no more messages. If they have a login, it stays until you withdraw it under People.",
    before_removal=_keep_a_caregiver,
    is_ordered=True,
)


def delivery(ctx: SettingsView) -> Form:
    settings = ctx.config.notify
    field, hours = Fields(settings, "notify"), Fields(settings.quiet_hours or QuietHours(), "notify", "quiet_hours")
    is_quiet = settings.quiet_hours is not None
    fields = [
        *grouped(
            "Quiet hours",
            Field("quiet", "Hold notices back at night", "tick", TICKED * is_quiet, hint="Urgent alerts always ring."),
            hours("start", "From", "time", required=True),
            hours("end", "Until", "time", required=True),
        ),
        *grouped(
            "When nobody answers",
            field("escalate_urgent_minutes", "Minutes until the next is told", "number", required=True),
            *field.secret("page_url", "Link in messages", "The address at which caregivers open this page."),
        ),
        *grouped(
            "When Kettleon itself stops",
            *field.secret(
                "heartbeat_url",
                "Heartbeat address",
                "Kettleon calls it every few minutes. A service such as Healthchecks tells you when the calls stop.",
            ),
        ),
    ]

    def finish(values: Values, changed: Answers) -> None:
        notify = values["notify"] = find(values, ("notify",))
        if not is_quiet and "quiet" not in changed and changed.keys() & {"start", "end"}:
            raise SettingError("tick this, or the hours below would have no effect", "quiet")
        if not changed.get("quiet", is_quiet):
            notify["quiet_hours"] = None
        elif "quiet" in changed and not notify.get("quiet_hours"):
            notify.pop("quiet_hours", None)

    return Form("Quiet hours and messages", fields, finish=finish)


def limits(ctx: SettingsView) -> Form:
    field = Fields(ctx.config.alerts, "alerts")
    fields = [
        field("night_from", "Night begins", "time", hint="Going out at night raises an alert."),
        field("night_until", "Night ends", "time"),
        field("overstay_minutes", "Minutes in the bathroom before an alert", "number"),
        field("door_open_minutes", "Minutes that a door may stand open", "number"),
    ]
    return Form("Limits", [replace(each, required=True) for each in fields])


def _missed_row(ctx: SettingsView, key: str) -> Row:
    rule = ctx.config.alerts.missed[key]
    sensors = listed([ctx.sensor_name(each) for each in rule.sensors], "or")
    return Row(key, f"{sensors}, by {rule.by:%H:%M} {_on_days(rule.days)}")


def _missed_fields(ctx: SettingsView, field: Fields) -> list[Field]:
    sensors = {key: ctx.sensor_name(key) for key, sensor in ctx.config.sensors.items() if not senses_hazards(sensor)}
    return [
        field("sensors", "One of these should be used", "ticks", choices=sensors, required=True),
        field("after", "After", "time", required=True),
        field("by", "By", "time", required=True),
        field("days", "On", "ticks", choices=_DAYS, required=True),
        field("resident", "For", "select", choices=ctx.resident_choices("Anyone")),
        field("severity", "If it is missed", "select", choices={"notice": "Send a notice", "urgent": "It is urgent"}),
    ]


MISSED = Entries(
    title="Things not to miss",
    intro="You are told when one of these has not happened in time, such as the morning's pills.",
    noun="a rule",
    keys=("alerts", "missed"),
    model=MissedRule,
    row=_missed_row,
    fields=_missed_fields,
    name_label="Name",
    removal="You are no longer told when it is missed.",
)


def _visit_row(ctx: SettingsView, key: str) -> Row:
    visit = ctx.config.visits[key]
    return Row(key, f"At {visit.at:%H:%M} {_on_days(visit.days)}, for {visit.minutes} minutes")


VISITS = Entries(
    title="Expected visits",
    intro="You are told when one does not happen, and the visitor is not taken for a resident.",
    noun="a visit",
    keys=("visits",),
    model=ExpectedVisit,
    row=_visit_row,
    fields=lambda ctx, field: [
        field("at", "At", "time", required=True),
        field("minutes", "Minutes that it lasts", "number", required=True),
        field("leeway_minutes", "Minutes early or late that are fine", "number", required=True),
        field("days", "On", "ticks", choices=_DAYS, required=True),
        field("resident", "For", "select", choices=ctx.resident_choices("Everyone")),
    ],
    name_label="Name",
    removal="You are no longer told when it does not happen.",
)


def check_ins(ctx: SettingsView) -> Form:
    field, found = Fields(ctx.config.check_in, "check_in"), ctx.found
    offered = {"speakers": found.speakers if found else {}, "lights": found.lights if found else {}}
    fields = [
        field(name, name.title(), "ticks", choices={k: v for k, v in choices.items() if k not in ctx.config.sensors})
        for name, choices in offered.items()
    ]

    def finish(values: Values, changed: Answers) -> None:
        if not offered.keys() & find(values, ("check_in",)).keys():
            put(values, ("check_in",), None)

    intro = (
        "Kettleon can ask for a sign of life before it alarms anyone, and so tell you sooner. Leave out speakers and"
        " lights in bedrooms, and tell the residents first. With none ticked, it does not ask."
    )
    return Form("Asking first", fields, intro, finish)
