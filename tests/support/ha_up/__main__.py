import signal
import sys
from contextlib import suppress
from pathlib import Path

from .server import RealHomeAssistant

folder = Path(sys.argv[1]).resolve()
with RealHomeAssistant(folder) as server, suppress(KeyboardInterrupt):
    print(f"Home Assistant is at {server.url}, and its tokens are in {folder}/tokens.json. Ctrl-C stops it.")
    signal.pause()
