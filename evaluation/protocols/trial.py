"""What to score, and how to spread the work."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from joblib import Parallel, delayed

from ...recognition.models import registry
from ...recognition.models.recogniser import Recogniser

ModelChoice = str | type[Recogniser]
Result = TypeVar("Result")


@dataclass(frozen=True)
class Trial:
    """Results depend on `seed`, and never on `jobs`."""

    models: Sequence[ModelChoice] = ("default",)
    seed: int = 0
    jobs: int = 1  # processes; -1 for one on each core
    on_progress: Callable[[float], object] = lambda share: None

    def __post_init__(self) -> None:
        for model in self.models:
            registry.name_of(model)  # a misspelt name fails now, not after the other models have run

    def run(self, task: Callable[..., Result], parts: Sequence[tuple[Any, ...]]) -> dict[str, list[Result]]:
        """For each model's name, `task(name, *part)` for each part."""
        calls = [(model, part) for model in dict.fromkeys(self.models) for part in parts]
        running = Parallel(self.jobs, return_as="generator")(delayed(_call)(task, *call) for call in calls)
        results: dict[str, list[Any]] = {}
        for done, ((model, _), result) in enumerate(zip(calls, running, strict=True), 1):
            results.setdefault(registry.name_of(model), []).append(result)
            self.on_progress(done / len(calls))
        return results


def _call(task: Callable[..., Result], model: ModelChoice, part: tuple[Any, ...]) -> Result:
    return task(registry.name_of(model), *part)  # named here, so that a worker process knows a researcher's class
