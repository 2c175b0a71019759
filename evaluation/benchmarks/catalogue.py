"""Finds the benchmarks."""

import pkgutil
from importlib import import_module
from pathlib import Path
from types import ModuleType


def topics() -> dict[str, ModuleType]:
    names = (found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]))
    modules = {name: import_module(f"{__package__}.{name}") for name in names}
    return {name: module for name, module in modules.items() if hasattr(module, "run")}
