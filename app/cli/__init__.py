"""The command line."""

import io
import os
import sys
from collections.abc import Sequence

from cutline.cli.arguments import parse
from cutline.core.errors import CutlineError
from cutline.core.options.spelling import as_flag
from cutline.core.report.render.direction import in_reading_order

REFUSED = 2
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 0 done, 1 a difference or trigger, 2 refused."""
    for stream in (sys.stdout, sys.stderr):
        # A console that cannot show "≥", or a user's own alphabet, must not end the command.
        if isinstance(stream, io.TextIOWrapper) and stream.errors == "strict":
            stream.reconfigure(errors="backslashreplace")
    if "numpy" not in sys.modules:
        # Our matrices are tiny. The library's own threads would only spin, and take our cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        run, arguments = parse(sys.argv[1:] if argv is None else [str(each) for each in argv])
        return run(arguments)
    except SystemExit as stop:
        return int(stop.code or 0)
    except CutlineError as refusal:
        print(f"cutline: {in_reading_order(refusal.spelled(as_flag))}", file=sys.stderr)
        return REFUSED
    except MemoryError:
        print("cutline: There is not enough memory for this file.", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has seen enough. Without this, Python complains when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
