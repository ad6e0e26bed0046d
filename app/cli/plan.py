"""`cutline plan`."""

import json
from argparse import Namespace

from cutline.cli.evaluate import decision_from
from cutline.core.report.planning import as_json
from cutline.core.report.terminal import plain_plan


def plan(arguments: Namespace) -> int:
    request = None
    if arguments.details:
        # Imported late: it brings pydantic.
        from cutline.core.records.details_file import read_details, request_of

        request = request_of(read_details(arguments.details))
    decision = decision_from(arguments, request, hashed=False)
    if arguments.json:
        print(json.dumps(as_json.plan(decision), indent=2, allow_nan=False))
    else:
        print(plain_plan(decision))
    return 0
