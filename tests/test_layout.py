import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
CORE = {"home", "adapters", "store", "sensors", "occupancy", "recognition", "rules"}
MAY_IMPORT = {
    **{folder: {"home"} for folder in CORE},
    "occupancy": {"home", "sensors"},
    "recognition": {"home", "sensors", "occupancy"},
    "rules": {"home", "sensors", "occupancy"},
    "daemon": CORE,
    "evaluation": CORE | {"daemon"},
    "web": {"home", "store"},
    "cli": CORE | {"daemon", "evaluation", "web"},
}
NOT_INSTALLED = {"benchmarks", "support", "tests"}


def imported_modules(path):
    package = ["kettleon", *path.relative_to(ROOT).parent.parts]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else []
            yield from ([*base, *(node.module.split(".") if node.module else ()), alias.name] for alias in node.names)


@pytest.mark.parametrize("folder", sorted(MAY_IMPORT))
def test_imports_go_one_way(folder):
    for path in (ROOT / folder).rglob("*.py"):
        used = {module[1] for module in imported_modules(path) if module[0] == "kettleon"}
        assert used <= MAY_IMPORT[folder] | {folder}, path
        assert not {module[0] for module in imported_modules(path)} & NOT_INSTALLED, path


def loaded_by(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    return set(
        subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    )


def test_listing_the_commands_loads_no_heavy_library():
    assert not loaded_by("from kettleon.cli.main import build_app; build_app()") & {"numpy", "pydantic", "sqlalchemy"}


def test_the_pipeline_loads_no_learning_library_until_there_are_labels():
    assert not loaded_by("import kettleon.daemon.engine") & {"scipy", "sklearn"}
