import re
from pathlib import Path

from kettleon.evaluation.api import MODELS

DOCS = Path(__file__).parents[2] / "docs"


def test_the_examples_of_the_research_page_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", (DOCS / "research.md").read_text(), re.DOTALL)), {})
    assert (tmp_path / "confusion.png").exists()


def test_every_model_is_documented():
    assert [name for name in MODELS if f"`{name}`" not in (DOCS / "models.md").read_text()] == []
