"""The record's JSON Schema. `python -m cutline.core.records.format.schema` prints it."""

import json

from cutline.core.records.model import BEYOND, Json, Record

DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema() -> Json:
    generated = Record.model_json_schema()
    for holder in ("Choice", "PinnedChoice"):
        cutoffs = generated["$defs"][holder]["properties"]["thresholds"]
        cutoffs["items"] = {"anyOf": [cutoffs["items"], {"enum": list(BEYOND)}]}
    ratio = {"type": "string", "pattern": "^[0-9]+(/[0-9]+)?$", "description": "An exact fraction."}
    generated["$defs"]["Preference"]["properties"]["ratio"] = ratio
    return {"$schema": DIALECT, **generated}


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1, sort_keys=True))
