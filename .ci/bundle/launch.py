"""Where the bundled executables start."""

import os
import sys

from cutline.cli import main

# A windowed program on Windows has no standard streams, and libraries write to them regardless.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115

# A bundle has no lasting font cache, so matplotlib would scan the system's fonts at every start.
os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"

sys.exit(main(sys.argv[1:]))
