"""Converts what rdata does not: R's dates, times, labelled columns and matrices in a frame."""

from collections.abc import Iterator, Mapping
from typing import Any
from zoneinfo import available_timezones

import numpy as np

from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.reading.cells.spelling import label_key, listed, spell

LABELS = "value_labels"
"""In the `attrs` of a column, the label of each code. In those of a frame, each column's."""
_UNITS = "time_units"
"""Likewise, the unit of a difftime."""
_UNKNOWN_ZONE = "Etc/UTC"

Attributes = Mapping[str, Any]


def _dates(days: Any, attributes: Attributes) -> Any:
    import pandas as pd

    return pd.to_datetime(days, unit="D", errors="coerce").array


def _instants(seconds: Any, attributes: Attributes) -> Any:
    """With no zone named, R shows them in the machine's, which is not known here."""
    import pandas as pd

    zone = str(next(iter(attributes.get("tzone", ())), ""))
    zone = "UTC" if zone == "GMT" else zone if zone in available_timezones() else _UNKNOWN_ZONE
    return pd.to_datetime(seconds, unit="s", errors="coerce", utc=True).tz_convert(zone).array


def _time_columns(options: DataOptions) -> set[str]:
    return {label_key(name) for name in (options.at, options.onset) if name}


def without_nominal_zone(frame: Any, options: DataOptions) -> Any:
    """R's readers put times with no zone in UTC. Beside a time in another zone, UTC is meant."""
    zones = {at: str(x.tz) for at, x in enumerate(frame.dtypes) if getattr(x, "tz", None)}
    used = _time_columns(options)
    if all(x == "UTC" for at, x in zones.items() if label_key(str(frame.columns[at])) in used):
        for at in (at for at, zone in zones.items() if zone == "UTC"):
            frame.isetitem(at, frame.iloc[:, at].dt.tz_localize(None))
    return frame


def _lengths_of_time(values: Any, attributes: Attributes) -> Any:
    """The numbers that R shows, in the unit that it picked for this column."""
    import pandas as pd

    cells = pd.Series(values)
    cells.attrs[_UNITS] = str(next(iter(attributes.get("units", ())), ""))
    return cells


def require_one_clock(frame: Any, options: DataOptions) -> None:
    used = _time_columns(options)
    units = {x: unit for x, unit in frame.attrs.get(_UNITS, {}).items() if label_key(x) in used}
    if len(set(units.values())) > 1:
        raise CutlineError(
            f"The columns {listed(list(units))} are in different units, "
            f"{' and '.join(units.values())}. In R, give both the same one with units()."
        )


def _labelled(values: Any, attributes: Attributes) -> Any:
    """A column from haven, without the codes that SPSS declares to mean unknown."""
    import pandas as pd

    cells, labels = pd.Series(values), attributes.get("labels", ())
    is_unknown = cells.isin(attributes.get("na_values", ()))
    if "na_range" in attributes:
        is_unknown |= cells.between(*attributes["na_range"])
    cells = cells.mask(is_unknown)
    if hasattr(labels, "to_series"):
        # Stata's kinds of missing value have labels too, and their codes are all NaN here.
        named = labels.to_series().dropna().items()
        cells.attrs[LABELS] = {label_key(spell(code)): spell(label) for label, code in named}
    return cells


def labels_of(columns: Mapping[str, Any]) -> dict[str, Mapping[str, str]]:
    return {name: getattr(each, "attrs", {}).get(LABELS, {}) for name, each in columns.items()}


def _single_columns(name: str, value: Any, rows: int) -> Iterator[tuple[str, Any]]:
    """A matrix or a frame within a frame gives several, named as write.csv names them."""
    import pandas as pd

    dimensions = getattr(value, "ndim", 0)
    # rdata gives a matrix of text as one long vector.
    if dimensions > 2 or (dimensions == 1 and len(value) > rows > 0):
        value = np.asanyarray(value).reshape(rows, -1, order="F")
    elif dimensions != 2:
        yield name, value
        return
    inner = value.to_pandas() if hasattr(value, "to_pandas") else pd.DataFrame(value)
    for place, (heading, cells) in enumerate(inner.items(), start=1):
        own = f"{name}.{heading if heading and isinstance(heading, str) else place}"
        yield own if inner.shape[1] > 1 else name, cells


def _frame(columns: Any, attributes: Attributes) -> Any:
    import pandas as pd
    from rdata.conversion import dataframe_constructor

    if not isinstance(columns, Mapping):
        return dataframe_constructor(columns, attributes)
    rows = min((len(each) for each in columns.values() if hasattr(each, "ndim")), default=0)
    single: dict[str, Any] = {}
    for name, value in columns.items():
        for own, cells in _single_columns(name, value, rows):
            is_taken = own in single or (own != name and own in columns)
            single[f"{own}.{len(single) + 1}" if is_taken else own] = cells
    columns = single
    bare = {name: each.array for name, each in columns.items() if isinstance(each, pd.Series)}
    frame = dataframe_constructor({**columns, **bare}, attributes)
    frame.attrs[LABELS] = labels_of(columns)
    timed = (x for x, each in columns.items() if _UNITS in getattr(each, "attrs", {}))
    frame.attrs[_UNITS] = {name: columns[name].attrs[_UNITS] for name in timed}
    return frame


CLASSES = {
    "difftime": _lengths_of_time,
    "Date": _dates,
    "POSIXct": _instants,
    "haven_labelled": _labelled,
    "data.frame": _frame,
}
