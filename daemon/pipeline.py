"""The one pipeline for live and replay. It is given its time and does no I/O."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..home.absences import ResidentAbsence
from ..home.activities import Category
from ..home.alerts import (
    MODES,
    NO_LONGER_HOLDS,
    Alert,
    Answer,
    AnswerKind,
    Doubt,
    FaultChange,
    Measure,
    PatternDay,
    Resolution,
    SensorProfile,
)
from ..home.beliefs import Beliefs, Hindsight
from ..home.clock import HOUR, local, next_review
from ..home.config import Home
from ..home.events import Events, Gap
from ..home.frame import Frame
from ..home.temperature import Unit
from ..home.visits import LoggedVisit
from ..occupancy.state import Occupancy, OccupancyReader
from ..recognition.learning import Model
from ..recognition.stage import Recognition
from ..recognition.supervised.adapted import without_misread
from ..rules import detectors, learned
from ..rules.detector import Detector, Finding, Observation
from ..rules.learned import Learned
from ..sensors.monitor import Monitor
from ..sensors.sampler import Sampler, ticks_in
from ..sensors.wiring import AS_CONFIGURED, Findings, Wiring
from .absences import AbsenceKeeper
from .recent_past import RecentPast, Sampled

TRAINING_LEAD = HOUR  # a model takes effect this long after its data ends, however long the fit took
REMEMBERING_DAY = 0  # what the rules have learned is handed out as each Monday begins


class Inputs(NamedTuple):
    events: Events
    gaps: Sequence[Gap] = ()
    answers: Sequence[Answer] = ()
    standing: Sequence[Alert] = ()  # the urgent alerts that are open, each stamped with when to take it over
    learned: Mapping[int, Learned] = {}  # what had been learned by each time, in a run that knew more of the past
    corrected: Sequence[Measure] = ()  # of earlier days
    units: Mapping[str, Unit] = {}  # of thermometers, as Home Assistant gives them
    live_since: float = np.inf  # until then, a check-in is taken as played
    absences: Sequence[ResidentAbsence] = ()


class Fit(NamedTuple):
    """Names the model made from what was known at `cutoff`."""

    cutoff: int
    labelled_seconds: float
    findings: Findings = AS_CONFIGURED  # with which to read the sensors, if it has yet to be made


class Models(Protocol):
    """How labels reach the pipeline."""

    def plan(self, cutoff: int, last: Fit | None, findings: Findings) -> Fit | None:
        """Whether to train at this midnight."""
        ...

    def prepare(self, fit: Fit) -> None:
        """Notice that this model will soon be needed."""

    def get(self, fit: Fit) -> Model | None: ...


@dataclass
class Outcome:
    beliefs: list[tuple[NDArray[np.int64], Beliefs]] = field(default_factory=list)  # with the ticks they belong to
    hindsights: list[Hindsight] = field(default_factory=list)
    alerts: list[Alert | Resolution] = field(default_factory=list)
    judged: dict[int, list[Measure]] = field(default_factory=dict)  # by the review that found them
    patterns: dict[int, list[PatternDay]] = field(default_factory=dict)  # likewise
    learned: dict[int, Learned] = field(default_factory=dict)  # likewise
    visits: list[LoggedVisit] = field(default_factory=list)
    faults: list[FaultChange] = field(default_factory=list)
    doubts: dict[str, Doubt] = field(default_factory=dict)  # by sensor, as the clock stopped
    profiles: dict[str, SensorProfile] = field(default_factory=dict)  # likewise
    failures: dict[str, Exception] = field(default_factory=dict)

    @property
    def measures(self) -> list[Measure]:
        return [measure for found in self.judged.values() for measure in found]


class Pipeline:
    """Where time is cut into calls of `advance`, and a checkpoint in between, change nothing."""

    def __init__(
        self,
        home: Home,
        start: int,
        recognising: bool = True,
        watchers: Callable[[Home], Sequence[Detector]] | None = None,
    ) -> None:
        """Without `recognising`, only the minute-by-minute rules run, and there are no activities or measures.

        `watchers` builds what stands in for the home's own detectors.
        """
        self.clock = start
        self.last_sign: float | None = None  # of life
        self._recognising = recognising
        self._watchers = watchers or partial(detectors.build, with_drift=recognising)
        self._sampler, self._wiring, self._past = Sampler(home), Wiring(home), RecentPast()
        self._begin(home)
        self._mode_ends = dict.fromkeys(MODES, 0.0)
        self._absences, self._live_since = AbsenceKeeper(), np.inf
        self._fit: Fit | None = None
        self._next_fit: Fit | None = None
        self._switch_at = 0  # when that takes effect

    def _begin(self, home: Home) -> None:
        self.home = home  # as the config describes it, put right by what has been learned of its sensors
        self.open_alerts: dict[str, Alert] = {}
        self._monitor, self._occupancy = Monitor(home), OccupancyReader(home)
        self._recognition = Recognition(home) if self._recognising else None
        self._detectors = list(self._watchers(home))
        self._faults: dict[str, FaultChange] = {}  # the latest of each sensor
        self._handed_over: list[Alert] = []

    def recall(self, past: Learned) -> None:
        """Takes up what the rules had learned by now, in place of what this run has learned."""
        standing = learned.recall(self._detectors, self.home, past, self.clock)
        others = {topic: alert for topic, alert in self.open_alerts.items() if alert.kind != "drift"}
        self.open_alerts = others | {alert.topic: alert for alert in standing}

    def use(self, fit: Fit | None) -> None:
        """Names the model that was in force when this run starts."""
        self._fit = fit

    def advance(self, inputs: Inputs, until: int, models: Models | None = None) -> Outcome:
        """Moves the clock on to the tick `until`. Inputs outside that time are ignored."""
        outcome, self._live_since = Outcome(), inputs.live_since
        while self.clock < until:
            review = next_review(self.clock, self.home.zone)
            switch = self._switch_at if self._next_fit else review
            recalls = (time for time in inputs.learned if time > self.clock)
            regroupings = self._absences.begin_frame(self.home, inputs.absences, self.clock)
            ticks = self._sample(inputs, min(until, review, switch, *recalls, *regroupings))
            standing = [alert for alert in inputs.standing if self.clock <= alert.time < ticks.frame.end]
            occupancy = self._watch(ticks, standing, self._model(models), outcome)
            with _guard("noticing a return", outcome):
                self._record(list(self._absences.watch(self.home, occupancy)), outcome)
            if self._next_fit and self.clock == switch:
                self._fit, self._next_fit = self._next_fit, None
            if self.clock == review:
                self._review(inputs.corrected, self._model(models), outcome)
                self._learn_wiring(outcome)
                self._close_day(models, outcome)
            if self.clock in inputs.learned:
                with _guard("recalling what was learned", outcome):
                    self.recall(inputs.learned[self.clock])
        if models and self._next_fit:
            models.prepare(self._next_fit)
        outcome.doubts = self._monitor.doubts | self._sampler.out_of_reach
        outcome.profiles = self._wiring.profiles(self._monitor.background)
        return outcome

    def look_back(self, outcome: Outcome, models: Models | None = None) -> None:
        """Adds the account of the time that no review has settled yet, unless one has just been given."""
        if self._recognition and (not outcome.hindsights or outcome.hindsights[-1].end < self.clock):
            model = self._model(models)
            with _guard("recognition", outcome):
                outcome.hindsights.append(self._recognition.hindsight(model))

    def _sample(self, inputs: Inputs, until: int) -> Sampled:
        frame = self._sampler.sample(inputs.events, inputs.gaps, self.clock, until, inputs.units)
        answers = [answer for answer in inputs.answers if self.clock <= answer.time < until]
        away, visitors = (self._mode(mode, frame, answers) for mode in MODES)
        paused = ticks_in((gap for gap in inputs.gaps if gap.requested), self.clock, until)
        ticks = Sampled(frame, away, visitors, paused, answers)
        if self._wiring.is_in_question:
            self._past.add(ticks)
        return ticks

    def _watch(self, ticks: Sampled, standing: Sequence[Alert], model: Model | None, outcome: Outcome) -> Occupancy:
        frame, faults, answers = self._wiring.as_learned(ticks.frame), [], ticks.answers
        with _guard("sensor health", outcome):
            frame, faults = self._monitor.judge(frame)
        occupancy = self._occupancy.read(frame, ticks.away, ticks.visitors, ticks.paused, self._absences.absent)
        self.last_sign = float(sign) if np.isfinite(sign := occupancy.life.last_sign[-1]) else None
        beliefs = self._recognise(occupancy, model, outcome)
        standing, self._handed_over = [*self._handed_over, *standing], []
        observation = Observation(occupancy, faults, answers, standing, self._live_since)
        findings: list[Finding] = []
        for detector in self._detectors:
            with _guard(type(detector).__name__, outcome):
                findings.extend(detector.watch(observation))
        self._record(findings, outcome)
        outcome.beliefs.append((frame.ends, beliefs))
        outcome.visits.extend(occupancy.visits.noticed)
        outcome.faults.extend(faults)
        self._faults |= {change.sensor: change for change in faults}
        self.clock = frame.end
        return occupancy

    def _recognise(self, occupancy: Occupancy, model: Model | None, outcome: Outcome) -> Beliefs:
        if self._recognition:
            with _guard("recognition", outcome):
                return self._recognition.advance(occupancy, model)
            self._recognition = Recognition(self.home)  # its state has missed these ticks
        shape = (len(occupancy.frame), len(self.home.residents))
        return Beliefs((Category.UNKNOWN,), np.zeros(shape, np.intp), np.zeros(shape), (None,) * shape[1])

    def _review(self, corrected: Sequence[Measure], model: Model | None, outcome: Outcome) -> None:
        if not self._recognition:
            return
        findings: list[Finding] = []
        with _guard("DriftDetector", outcome):
            findings.extend(learned.amend(self._detectors, corrected, self.clock))
        with _guard("recognition", outcome):
            hindsight = self._recognition.review(model)
            outcome.hindsights.append(hindsight)
            for detector in self._detectors:
                with _guard(type(detector).__name__, outcome):
                    findings.extend(detector.review(hindsight))
        self._record(findings, outcome)
        outcome.judged[self.clock] = [finding for finding in findings if isinstance(finding, Measure)]
        outcome.patterns[self.clock] = [finding for finding in findings if isinstance(finding, PatternDay)]

    def _learn_wiring(self, outcome: Outcome) -> None:
        """A sensor may turn out to report in another way than the config says. Then all that rests on it begins again.

        It goes over the last days in silence, and says only how the present differs.
        """
        with _guard("learning the sensors", outcome):
            if not (self._wiring.is_in_question and self._wiring.review(self._past.close())):
                return
            remembered, alerts, faults = learned.remember(self._detectors), self.open_alerts, self._faults
            self._begin(self._wiring.home)
            again = Outcome(failures=outcome.failures)
            for ticks in self._past:
                self._watch(ticks, (), None, again)
                self._review((), None, again)
            self.recall(remembered)
            outcome.alerts += self._reconcile(alerts)
            sound = {key: FaultChange(self.clock, key, None, self.clock) for key in faults}
            outcome.faults += [change._replace(time=self.clock) for change in (sound | self._faults).values()]

    def _reconcile(self, before: Mapping[str, Alert]) -> Iterator[Alert | Resolution]:
        for topic, alert in before.items():
            if alert.severity == "urgent":
                self.open_alerts[topic] = alert
                self._handed_over.append(alert._replace(time=self.clock))
            elif topic not in self.open_alerts:
                yield Resolution(self.clock, topic, NO_LONGER_HOLDS)
        yield from (alert._replace(time=self.clock) for topic, alert in self.open_alerts.items() if topic not in before)

    def _close_day(self, models: Models | None, outcome: Outcome) -> None:
        now = local(self.clock, self.home.zone)
        if now.hour >= 12 or not self._recognition:
            return
        if now.weekday() == REMEMBERING_DAY:
            with _guard("storing what was learned", outcome):
                outcome.learned[self.clock] = learned.remember(self._detectors)
        if models:
            self._next_fit = models.plan(self.clock, self._fit, self._wiring.findings)
            self._switch_at = self.clock + TRAINING_LEAD

    def _model(self, models: Models | None) -> Model | None:
        model = models.get(self._fit) if models and self._fit else None
        return model and without_misread(model, self._wiring.findings, self.home)

    def _mode(self, mode: AnswerKind, frame: Frame, answers: Sequence[Answer]) -> NDArray[np.bool_]:
        on = frame.ends <= self._mode_ends[mode]
        for answer in answers:
            if answer.kind == mode:
                self._mode_ends[mode] = answer.until or answer.time
                on = np.where(frame.ends > answer.time, frame.ends <= self._mode_ends[mode], on)
        return on

    def _record(self, findings: Sequence[Finding], outcome: Outcome) -> None:
        """Keeps to one alert per episode."""
        changes = (finding for finding in findings if isinstance(finding, Alert | Resolution))
        for change in sorted(changes, key=lambda change: change.time):
            if isinstance(change, Alert) and change.topic not in self.open_alerts:
                self.open_alerts[change.topic] = change
                outcome.alerts.append(change)
            elif isinstance(change, Resolution) and self.open_alerts.pop(change.topic, None):
                outcome.alerts.append(change)


@contextmanager
def _guard(part: str, outcome: Outcome) -> Iterator[None]:
    """A fault in one part must not silence the urgent rules. It is reported, so the status never says "fine"."""
    try:
        yield
    except Exception as error:
        outcome.failures.setdefault(part, error)  # later ones may only follow from the first
