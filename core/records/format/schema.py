"""The JSON Schema of a version 1 record. Running this module prints it."""

import json

from cutline.core.records.details import Details
from cutline.core.records.format import v1
from cutline.core.records.format.versions import Json

DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schema() -> Json:
    generated = v1.Record.model_json_schema()
    for name in v1.Details.model_fields:
        field = Details.model_fields[name]
        texts = {"title": field.title, "description": field.description}
        generated["properties"][name] |= {key: text for key, text in texts.items() if text}
    return {"$schema": DIALECT, **generated}


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1, sort_keys=True))
