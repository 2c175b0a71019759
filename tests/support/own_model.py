"""A researcher's folder: a model of their own, which leans on a second module, and small labelled homes."""

import sys
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest.mock import patch

from kettleon.evaluation.simulator import Scenario, simulate

MINE = """
from sklearn.linear_model import RidgeClassifier

from kettleon.evaluation import api
from my_settings import strength


class Ridge(api.Classifier):
    def estimator(self, features, labels):
        print("fitting")
        return RidgeClassifier(strength())
"""


@contextmanager
def researchers_folder(folder, homes=()):
    """Works in the folder, and afterwards forgets what was imported from it."""
    (folder / "mine.py").write_text(MINE)
    (folder / "my_settings.py").write_text("def strength():\n    return 1.0\n")
    for seed, name in enumerate(homes):
        simulate(Scenario(days=2, seed=seed, sensors=10)).write(folder / name)
    try:
        with chdir(folder), patch.object(sys, "path", list(sys.path)):
            yield folder
    finally:
        for name in {path.stem for path in Path(folder).glob("*.py")}:
            sys.modules.pop(name, None)
