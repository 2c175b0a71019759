"""A researcher's own model: finds it by `module:Class`, checks it, and takes it to other processes."""

from __future__ import annotations

import importlib
import inspect
import pickle
import sys
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle
import numpy as np

from ..home.errors import InputError
from ..home.spelling import suggestion
from ..recognition.features.rows import Rows
from ..recognition.models import registry
from ..recognition.models.recogniser import Recogniser

ModelChoice = str | type[Recogniser]


class Candidate(NamedTuple):
    """A model to score, in a form that can be sent to a worker."""

    name: str
    load: Callable[[], type[Recogniser]] | None = None  # None for a built-in

    @classmethod
    def of(cls, choice: ModelChoice) -> Candidate:
        """A mistake fails here, and not after the other models have run."""
        if not isinstance(choice, str):
            name = getattr(choice, "__name__", f"an instance of {type(choice).__name__}")
            _check_contract(name, choice)
            return cls(name, lambda: choice)
        if ":" not in choice:
            registry.find(choice)
            return cls(choice)
        load = partial(_import_class, choice, Path.cwd())
        _check_contract(choice, load())
        return cls(choice, load)

    def register(self) -> str:
        """Its name, under which the registry finds it in this process from now on."""
        if self.load:
            registry.add(self.name, _with_checked_answers(self.name, self.load()))
        return self.name

    def by_value(self) -> Candidate:
        """With the code that it takes from the current folder, for a worker that does not have that folder."""
        if not self.load:
            return self
        kind, modules = self.load(), _modules_of(Path.cwd())
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return self._replace(load=partial(_unpickle, self.name, cloudpickle.dumps(kind)))
        except (pickle.PicklingError, TypeError, ValueError) as error:
            raise InputError(
                f"cannot send {self.name} to the cluster: {error}; make that object inside a method, or install the "
                "module on the workers and run from another folder"
            ) from error
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)


def _import_class(name: str, folder: Path) -> Any:
    module_name, _, class_name = name.partition(":")
    if module_name.endswith(".py") or not all(map(str.isidentifier, [*module_name.split("."), class_name])):
        raise InputError(f"cannot read {name!r}; write module:Class, as mine:Ridge for the class Ridge in ./mine.py")
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))  # as `python -m` does, and an installed command does not
    importlib.invalidate_caches()
    try:
        module = importlib.import_module(module_name)
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and f"{module_name}.".startswith(f"{error.name}."):
            raise InputError(f"{name}: there is no module {module_name} in {folder}, and none is installed") from None
        raise InputError(f"{name}: importing {module_name} failed{_place(error, module_name)}") from error
    if not hasattr(module, class_name):
        own = [key for key, kind in vars(module).items() if _is_recogniser(kind) and not inspect.isabstract(kind)]
        hint = suggestion(class_name, own) if own else "it defines no model"
        raise InputError(f"{name}: {getattr(module, '__file__', None) or module_name} has no {class_name}; {hint}")
    return getattr(module, class_name)


def _place(error: Exception, module_name: str) -> str:
    """The last line of the researcher's own code that ran, and the error."""
    if isinstance(error, SyntaxError):
        return f" at {error.filename}, line {error.lineno}: {error.msg}"
    package = module_name.partition(".")[0]
    places = [
        f" at {frame.f_code.co_filename}, line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] == package
    ]
    return f"{''.join(places[-1:])}: {type(error).__name__}: {error}"


def _is_recogniser(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Recogniser)


def _check_contract(name: str, kind: Any) -> None:
    if not _is_recogniser(kind):
        raise InputError(f"{name} is not a subclass of api.Classifier or api.Recogniser; see docs/research.md")
    if inspect.isabstract(kind):
        raise InputError(f"{name} must define {' and '.join(sorted(kind.__abstractmethods__))}")
    try:
        inspect.signature(kind).bind(0)
    except TypeError:
        raise InputError(f"{name} is made with one argument, the seed; give its other arguments defaults") from None


def _with_checked_answers(name: str, kind: Any) -> type[Recogniser]:
    """An answer of the wrong shape could broadcast against the labels, and give a score that means nothing."""

    def check(method: str, answer: Any, axes: str, shape: tuple[int, ...]) -> Any:
        if np.shape(answer) != shape:
            raise InputError(f"{name}.{method} gave the shape {np.shape(answer)}; ({axes}) is {shape}")
        return answer

    class Checked(kind):
        def filter(self, rows: Rows, *state: Any, **named: Any) -> Any:
            answer = super().filter(rows, *state, **named)
            if not isinstance(answer, tuple | list) or len(answer) != 2:
                raise InputError(f"{name}.filter must return the probabilities and a state, which may be None")
            check("filter", answer[0], "rows, residents, activities", (len(rows), self.residents, self.activities))
            return answer

        def smooth(self, rows: Rows, *state: Any, **named: Any) -> Any:
            shape = len(rows), self.residents, self.activities
            return check("smooth", super().smooth(rows, *state, **named), "rows, residents, activities", shape)

        def decode(self, rows: Rows, *state: Any, **named: Any) -> Any:
            shape = len(rows), self.residents
            return check("decode", super().decode(rows, *state, **named), "rows, residents", shape)

    return Checked


def _modules_of(folder: Path) -> list[ModuleType]:
    """The imported modules and packages that lie directly in the folder, which leaves out a virtual environment."""

    def places(module: ModuleType) -> list[str]:
        return list(filter(None, vars(module).get("__path__") or [vars(module).get("__file__")]))

    top_level = [module for name, module in list(sys.modules.items()) if "." not in name and name != "kettleon"]
    modules = {module.__name__: module for module in top_level if isinstance(module, ModuleType)}
    return [module for module in modules.values() if any(Path(place).parent == folder for place in places(module))]


def _unpickle(name: str, pickled: bytes) -> type[Recogniser]:
    try:
        return pickle.loads(pickled)
    except ImportError as error:
        raise InputError(f"{name} needs {error.name}, which a worker of the cluster lacks; install it there") from error
