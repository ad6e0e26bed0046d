"""Data options as earlier records and settings stored them."""

from typing import Any


def upgraded_options(stored: Any) -> Any:
    """With lists in place of the one column of groups and its edges."""
    if not isinstance(stored, dict) or not isinstance(stored.get("group", ()), str | None):
        return stored
    group, edges = stored["group"], stored.get("edges")
    return stored | {"group": [group] if group else [], "edges": [(group, edges)] if edges else []}
