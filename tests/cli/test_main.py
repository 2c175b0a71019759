from importlib.metadata import version

from support.cli import kettleon


def test_it_tells_its_version():
    assert kettleon("--version") == (0, f"kettleon {version('kettleon')}\n", "")


def test_its_help_says_what_it_is_not():
    assert "Not a medical device" in " ".join(kettleon("--help").output.split())
