"""What to score, and how to spread the work."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from joblib import Parallel, delayed

from ...home.errors import InputError
from ..cluster import on_cluster
from ..metrics import Score
from ..own_models import Candidate, ModelChoice


@dataclass(frozen=True)
class Plan:
    """A protocol's work on one home, in parts that need nothing from one another."""

    task: Callable[[str, int, Any, Any], Any]  # the answers, from a model's name, the seed, `data` and one of `parts`
    data: object
    parts: Sequence[object]
    score: Callable[[str, list[Any]], list[Score]]  # from a model's name and its answers in each part
    tags: dict[str, Any] = field(default_factory=dict)  # fields of `Score` that tell this plan from others

    def tagged(self, **tags: Any) -> Plan:
        return replace(self, tags=self.tags | tags)


@dataclass(frozen=True)
class Trial:
    """The models to score. Results depend on `seed`, and never on `jobs` or `scheduler`."""

    models: Sequence[ModelChoice] = ()  # with none, `evaluate` takes the command's, and a protocol takes `default`
    seed: int = 0
    jobs: int | None = None  # processes; -1 for one on each core, and None for what joblib is set to, at first one
    on_progress: Callable[[float], object] = lambda share: None
    scheduler: str | None = None  # the address of a Dask cluster, to use in place of `jobs`

    def __post_init__(self) -> None:
        if isinstance(self.models, str | type):
            object.__setattr__(self, "models", [self.models])
        names = [candidate.name for candidate in self.candidates]
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"two models are called {twice[0]}; give each class a __name__ of its own")

    @cached_property
    def candidates(self) -> list[Candidate]:
        return [Candidate.of(model) for model in dict.fromkeys(self.models or ["default"])]

    def run(self, plans: Sequence[Plan]) -> list[Score]:
        """The scores, by plan and then by model. All parts of all plans share one queue."""
        candidates = [each.by_value() for each in self.candidates] if self.scheduler else self.candidates
        calls = [
            delayed(_call)(plan.task, candidate, self.seed, plan.data, part)
            for plan in plans
            for candidate in candidates
            for part in plan.parts
        ]
        answers = []
        with on_cluster(self.scheduler, [plan.data for plan in plans]) if self.scheduler else nullcontext():
            for answer in Parallel(-1 if self.scheduler else self.jobs, return_as="generator")(calls):
                answers.append(answer)
                self.on_progress(len(answers) / len(calls))
        in_order = iter(answers)
        return [
            replace(score, **plan.tags)
            for plan in plans
            for candidate in candidates
            for score in plan.score(candidate.name, [next(in_order) for _ in plan.parts])
        ]


def _call(task: Callable[..., Any], candidate: Candidate, seed: int, data: object, part: object) -> Any:
    return task(candidate.register(), seed, data, part)
