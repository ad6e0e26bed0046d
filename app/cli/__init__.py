"""The command line."""

import contextlib
import os
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from cutline.cli.arguments import parse
from cutline.cli.output import Output
from cutline.core.errors import CutlineError
from cutline.core.options.spelling import as_flag
from cutline.core.report.render.direction import in_reading_order

REFUSED = 2
FAULT = 3
INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status.

    0 is done, 1 a difference or a trigger, 2 a refusal, and 3 a fault in Cutline itself.
    """
    if "numpy" not in sys.modules:
        # Our matrices are tiny. The library's own threads would only spin, and take our cores.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    output = Output(sys.stdout)
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(Output(sys.stderr)):
        status = _run(sys.argv[1:] if argv is None else [str(each) for each in argv])
        # A closed pipe means that the reader has seen enough, but must not hide a difference.
        if output.failure is None or (output.is_closed_pipe and not status):
            return status
        reason = output.failure.strerror or output.failure
        return _stop(f"Standard output could not be written: {reason}.", REFUSED)


def _run(argv: list[str]) -> int:
    arguments = None
    try:
        run, arguments = parse(argv)
        return run(arguments)
    except CutlineError as refusal:
        # Advice on reading a study would send `review`, say, to a flag that it does not have.
        can_follow = arguments is None or all(x in arguments for x in refusal.options)
        message = refusal.spelled(as_flag) if can_follow else refusal.cause
        return _stop(in_reading_order(message), REFUSED)
    except MemoryError:
        return _stop("There is not enough memory for this file.", REFUSED)
    except KeyboardInterrupt:
        return INTERRUPTED
    # Not only Exception: a panic in a library written in Rust is none.
    except BaseException as error:
        if isinstance(error, SystemExit) and not error.code:
            return 0
        last = traceback.extract_tb(error.__traceback__)[-1]
        place = f"{Path(last.filename).name}, line {last.lineno}"
        return _stop(f"Something went wrong inside Cutline: {error!r} in {place}.", FAULT)


def _stop(message: str, status: int) -> int:
    print(f"cutline: {message}", file=sys.stderr)
    return status
