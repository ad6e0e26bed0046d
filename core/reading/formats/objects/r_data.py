"""R's .rds and .RData. rdata parses them, and runs none of their code."""

import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from zoneinfo import available_timezones

from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.table import SourceTable
from cutline.core.reading.formats.columnar import frame_table
from cutline.core.reading.formats.damage import refusing_damage
from cutline.core.reading.formats.objects.choosing import by_length, chosen, unless_counting
from cutline.core.reading.formats.text.streams import TextStream

START = re.compile(rb"(RDX[23]\n)?X\n\0\0\0[\2\3]")
_UNKNOWN_ZONE = "Etc/UTC"


def _sequences(name: str) -> dict[bytes, Callable[[Any], Any]]:
    """R stores 1:n in a few bytes, whatever n is."""
    from rdata.parser import DEFAULT_ALTREP_MAP

    def limited(expand: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def checked(state: Any) -> Any:
            limits.enforce(state.value[0], limits.DOCUMENT_BYTES // 8, name, "rows")
            return expand(state)

        return checked

    return {x: limited(y) if b"compact" in x else y for x, y in DEFAULT_ALTREP_MAP.items()}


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
            yield f"{title}${first}".strip("$"), pd.DataFrame(each)
        for key, each in value.items():
            yield from _frames(f"{title}${key}".strip("$"), each, depth + 1)


def _table_of(frame: Any, name: str) -> SourceTable:
    """R counts unnamed rows from 1, and rdata those of a matrix or a vector from 0."""
    table, names = frame_table(_without_nominal_zone(frame), name), list(map(str, frame.index))
    table.row_names = unless_counting(names, start=int(names[:1] == ["1"]))
    return table


def _instants(seconds: Any, attributes: Mapping[str, Any]) -> Any:
    """With no zone named, R shows them in the machine's, which is not known here."""
    import pandas as pd

    zone = str(next(iter(attributes.get("tzone", ())), ""))
    zone = "UTC" if zone == "GMT" else zone if zone in available_timezones() else _UNKNOWN_ZONE
    return pd.to_datetime(seconds, unit="s", errors="coerce", utc=True).tz_convert(zone).array


def _without_nominal_zone(frame: Any) -> Any:
    """R's readers put times with no zone in UTC. Beside another zone, UTC is meant."""
    zoned = [at for at, kind in enumerate(frame.dtypes) if getattr(kind, "tz", None)]
    if all(str(frame.dtypes.iloc[at].tz) == "UTC" for at in zoned):
        for at in zoned:
            frame.isetitem(at, frame.iloc[:, at].dt.tz_localize(None))
    return frame


def _without_declared(values: Any, attributes: Mapping[str, Any]) -> Any:
    """A column from SPSS, without the codes that it declares to mean unknown."""
    import pandas as pd

    cells = pd.Series(values)
    is_unknown = cells.isin(attributes.get("na_values", ()))
    if "na_range" in attributes:
        is_unknown |= cells.between(*attributes["na_range"])
    return _labelled(cells.mask(is_unknown).array, attributes)


def _labelled(values: Any, attributes: Mapping[str, Any]) -> Any:
    """Two codes that both have labels, as an outcome's do, are read by those: 0 may be "Yes"."""
    import pandas as pd

    cells, labels = pd.Series(values), attributes.get("labels", ())
    if not hasattr(labels, "to_series"):
        return values
    names = {code: name for name, code in labels.to_series().items()}
    found = set(cells.dropna())
    is_named = len(found) == 2 and found <= set(names)
    return cells.map(names).astype("category").array if is_named else values


def r_table(stream: TextStream, options: DataOptions, progress: Progress) -> SourceTable:
    import pandas as pd
    import rdata

    classes = {
        **rdata.conversion.DEFAULT_CLASS_MAP,
        "Date": lambda days, _: pd.to_datetime(days, unit="D", errors="coerce").array,
        "POSIXct": _instants,
        "haven_labelled": _labelled,
        "haven_labelled_spss": _without_declared,
    }
    with refusing_damage(stream.name, "an R data file"), warnings.catch_warnings(action="ignore"):
        data = stream.whole(progress)
        parsed = rdata.parser.parse_data(data, altrep_constructor_dict=_sequences(stream.name))
        content = rdata.conversion.convert(parsed, classes, default_encoding="utf-8")
        tables = {title: _table_of(each, stream.name) for title, each in _frames("", content)}
    table = chosen(stream.name, tables, options)
    table.may_be_recoded = b"haven_labelled" in data
    return table
