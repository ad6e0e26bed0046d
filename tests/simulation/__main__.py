"""Cutline's statistical claims against a known truth. Everything is simulated and seeded."""

import argparse
import sys
from importlib import import_module

PARTS = (
    *("coverage", "rules", "policies", "verdicts", "verification", "repeats", "monitoring"),
    *("sites", "groups", "planning", "censoring"),
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; by default all")
parser.add_argument("--runs", type=int, default=2000, help="the slower studies get a share")
asked = parser.parse_args()
if unknown := set(asked.parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()}")
failed = []
for part in asked.parts or PARTS:
    print(f"\n== {part}", flush=True)
    if not import_module(f"{__package__}.{part}").report(asked.runs):
        failed.append(part)
sys.exit(f"Not as required: {', '.join(failed)}." if failed else 0)
