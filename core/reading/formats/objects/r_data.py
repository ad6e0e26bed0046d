"""R's .rds and .RData. rdata parses them, and runs none of their code."""

import re
import warnings
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.formats.columnar import frame_table
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.objects.choosing import by_length, chosen, unless_counting
from cutline.core.reading.formats.objects.r_classes import (
    CLASSES,
    LABELS,
    labels_of,
    require_one_clock,
    without_nominal_zone,
)
from cutline.core.reading.formats.text.streams import TextStream

START = re.compile(rb"(RDX[23]\n)?X\n\0\0\0[\2\3]")
_LIKELY_CAUSE = (
    "It may hold something that only R can read, such as a fitted model or a function, or it may "
    "be damaged. Save the data frame by itself, with saveRDS."
)


def _sequences(name: str) -> dict[bytes, Callable[[Any], Any]]:
    """R stores 1:n in a few bytes, whatever n is."""
    from rdata.parser import DEFAULT_ALTREP_MAP

    def limited(expand: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def checked(state: Any) -> Any:
            limits.enforce(state.value[0], limits.DOCUMENT_BYTES // 8, name, "rows")
            return expand(state)

        return checked

    return {x: limited(y) if b"compact" in x else y for x, y in DEFAULT_ALTREP_MAP.items()}


def _unique(names: list[bytes]) -> Iterator[bytes]:
    """As R's make.unique gives them."""
    taken, suffixes = set(names), dict[bytes, Iterator[int]]()
    for name in names:
        if name not in suffixes:
            suffixes[name] = count(1)
            yield name
            continue
        free = next(x for at in suffixes[name] if (x := b"%b.%d" % (name, at)) not in taken)
        taken.add(free)
        yield free


def _make_names_unique(node: Any) -> None:
    """In every list. Of two with one name, rdata would keep the last."""
    while node.info.type.name == "LIST":
        _make_names_unique(node.value[0])
        node = node.value[1]
    if node.info.type.name != "VEC":
        return
    for each in node.value:
        _make_names_unique(each)
    pair = node.attributes
    while pair is not None and pair.info.type.name == "LIST":
        names, tag = pair.value[0], pair.tag.referenced_object or pair.tag
        if tag.value.value == b"names" and names.info.type.name == "STR":
            unique = _unique([b"NA" if x.value is None else x.value for x in names.value])
            for each, name in zip(names.value, unique, strict=True):
                each.value = name
        pair = pair.value[1]


def _frames(title: str, value: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """Data frames, and vectors of one length, even inside lists."""
    import pandas as pd

    if isinstance(value, pd.DataFrame):
        yield title, value
    elif hasattr(value, "to_pandas") and getattr(value, "ndim", 0) == 2:
        yield title, value.to_pandas().rename_axis(index=None)
    elif isinstance(value, dict) and depth < 3:
        vectors = {str(x): y for x, y in value.items() if getattr(y, "ndim", 0) == 1}
        for first, each in by_length(vectors).items():
            frame = pd.DataFrame(each)
            frame.attrs[LABELS] = labels_of(each)
            yield f"{title}${first}".strip("$"), frame
        for key, each in value.items():
            yield from _frames(f"{title}${key}".strip("$"), each, depth + 1)


def _table_of(frame: Any, name: str, options: DataOptions) -> SourceTable:
    """R counts unnamed rows from 1, and rdata those of a matrix or a vector from 0."""
    require_one_clock(frame, options)
    table = frame_table(without_nominal_zone(frame, options), name, frame.attrs.get(LABELS))
    names = list(map(str, frame.index))
    table.has_r_labels = any(frame.attrs.get(LABELS, {}).values())
    table.row_names = unless_counting(names, start=int(names[:1] == ["1"]))
    return table


def r_table(stream: TextStream, options: DataOptions, progress: Progress) -> SourceTable:
    import rdata

    classes: dict[Any, Any] = {**rdata.conversion.DEFAULT_CLASS_MAP, **CLASSES}
    refusing = refusing_damage(stream.name, "an R data file", _LIKELY_CAUSE)
    with refusing, warnings.catch_warnings(action="ignore"):
        data = stream.whole(progress)
        parsed = rdata.parser.parse_data(data, altrep_constructor_dict=_sequences(stream.name))
        _make_names_unique(parsed.object)
        content = rdata.conversion.convert(parsed, classes, default_encoding="utf-8")
        tables = {x: _table_of(each, stream.name, options) for x, each in _frames("", content)}
    table = chosen(stream.name, tables, options)
    table.lacks_unknown_codes = b"haven_labelled_spss" in data
    return table
