"""Finding the system's Chromium. `./run` reads this too, so it imports nothing of Cutline's."""

import shutil

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome", "microsoft-edge", "msedge")
MISSING = "there is no Chromium, Chrome or Edge on the PATH"
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


def find_browser():
    return next(filter(None, map(shutil.which, NAMES)), None)
