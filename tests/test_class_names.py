import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = [path.parent for path in ROOT.glob("*/__init__.py")]


def test_no_two_public_classes_share_a_name():
    places = defaultdict(list)
    for package in PACKAGES:
        for path in package.rglob("*.py"):
            for node in ast.parse(path.read_text()).body:
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    places[node.name].append(str(path.relative_to(ROOT)))
    assert places
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
