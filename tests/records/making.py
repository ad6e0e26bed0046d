"""Records of simulated rows, and what their files say."""

import io
import json

from pypdf import PdfReader

import cutline
from cutline.core.records.format.versions import digest_of


def recorded(frame, data=None, choice=None, **details):
    study = cutline.read(frame, **({"outcome": "outcome", "score": "risk"} | (data or {})))
    asked = {"bootstrap": 0} | ({"cost_ratio": 4} if choice is None else choice)
    return study.decide(**asked).record(**({"rationale": "Agreed."} | details))


def pages_of(path):
    pages = PdfReader(io.BytesIO(path.read_bytes())).pages
    return [" ".join(page.extract_text().split()) for page in pages]


def stored(path):
    def refuse(word):
        raise AssertionError(f"{word} is not strict JSON")

    return json.loads(path.read_text("utf-8"), parse_constant=refuse)


def edit(path, place, value, *, reseal):
    """Change one value of a record's JSON; `reseal` covers the change with a new digest."""
    holder = content = stored(path)
    *steps, last = [int(step) if step.isdigit() else step for step in place.split(".")]
    for step in steps:
        holder = holder[step]
    holder[last] = value
    if reseal:
        content["digest"] = digest_of(content)
    path.write_text(json.dumps(content), "utf-8")
