"""Do the main job with a built folder, with no Python on the PATH.

python .ci/bundle/smoke.py [FOLDER]

It works on a copy, away from the checkout. On Linux it needs a display and xdotool.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CONSOLE, WINDOWED = {
    "win32": ("cutline.exe", "cutline-window.exe"),
    "darwin": ("Cutline.app/Contents/MacOS/cutline",) * 2,
}.get(sys.platform, ("cutline", "cutline"))
CHOICE = ["--outcome=diagnosis", "--positive=malignant", "--score=fuller_model", "--cost-ratio=9"]
WATCH_SECONDS = 15


def expect(holds: object, statement: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {statement}")
    print(f"ok: {statement}", flush=True)


def bare_environment(home: Path) -> dict[str, str]:
    kept = ("DISPLAY", "XAUTHORITY", "SYSTEMROOT", "TEMP", "TMP", "TMPDIR")
    homes = ("PATH", "HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA")
    environment = {name: os.environ[name] for name in kept if name in os.environ}
    return environment | dict.fromkeys(homes, str(home))


def cutline(folder: Path, home: Path, *arguments: str | Path) -> bytes:
    command = [folder / CONSOLE, *arguments]
    return subprocess.check_output(command, cwd=home, env=bare_environment(home), timeout=300)


def check_commands(folder: Path, home: Path, data: Path) -> None:
    rows = [line.split(",") for line in data.read_text("utf-8").splitlines()[1:]]
    found = sum(row[0] == "malignant" and float(row[1]) >= 0.1 for row in rows)
    result = json.loads(cutline(folder, home, "evaluate", data, *CHOICE, "--json"))
    expect(result["models"][0]["point"]["tp"] == found, f"evaluate finds {found} cancers")
    pathway = ["--action=wait", "--action=refer", "--otherwise=wait"]
    pathway += ["--when=refer: fuller_model >= 0.1", "--json"]
    result = json.loads(cutline(folder, home, "evaluate", data, *CHOICE, *pathway))
    expect(result["policy"]["actions"][1]["cases"] == found, "a pathway finds the same")
    outputs = ["--out=a.json", "--out=a.pdf", "--out=a.html"]
    cutline(folder, home, "record", data, *CHOICE, "--rationale=Smoke test.", *outputs)
    expect((home / "a.pdf").read_bytes().startswith(b"%PDF-"), "record writes a PDF")
    expect("Smoke test." in (home / "a.html").read_text("utf-8"), "record writes HTML")
    expect(cutline(folder, home, "verify", "a.json", data), "the record verifies")


def check_window(folder: Path, home: Path, data: Path) -> None:
    log = home / "window.log"
    with log.open("wb") as errors:
        command = [folder / WINDOWED, data, *CHOICE]
        app = subprocess.Popen(command, cwd=home, env=bare_environment(home), stderr=errors)
    try:
        time.sleep(WATCH_SECONDS)
        expect(app.poll() is None, f"the application is running after {WATCH_SECONDS} s")
        if sys.platform == "linux":
            search = ["xdotool", "search", "--all", "--onlyvisible", "--pid", str(app.pid)]
            shown = subprocess.run([*search, "--name", "Cutline"], capture_output=True).stdout
            expect(shown, "its window is on the screen")
        expect(b"Traceback" not in log.read_bytes(), "it reports no exception")
    finally:
        app.kill()
        app.wait()
        print(log.read_text("utf-8", "replace"), end="")


def main() -> None:
    built = sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parents[2] / "dist" / "Cutline"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as place:
        folder, home = Path(place, "Moved here", "Cutline"), Path(place, "home")
        shutil.copytree(built, folder, symlinks=True)
        home.mkdir()
        data = next(folder.rglob("biopsy.csv"))
        expect((folder / "licences" / "README.txt").exists(), "the licences are there")
        check_commands(folder, home, data)
        check_window(folder, home, data)


if __name__ == "__main__":
    main()
