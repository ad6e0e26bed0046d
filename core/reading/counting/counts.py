"""A table's used columns as a table of counts: exact if that is small enough, and else binned."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import narwhals as nw
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.core.arrays import Floats
from cutline.core.data.bins import Bins
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.progress import Progress
from cutline.core.reading import limits
from cutline.core.reading.cells.numbers import numeric_codes
from cutline.core.reading.cells.spelling import listed
from cutline.core.reading.cells.table import SourceColumn, SourceTable
from cutline.core.reading.columns.bands import parse_edges
from cutline.core.reading.columns.missing import codes_for
from cutline.core.reading.columns.profiles import named_columns, says_logit
from cutline.core.reading.counting import binning
from cutline.core.reading.counting.binning import Binned, Ranged, doubles
from cutline.core.reading.counting.engines import Query, Summary, engine_for
from cutline.core.reading.formats.columnar import array_of
from cutline.core.reading.shapes.catalogue import derived

COUNTING = "Counting the rows"
DIGITS = (4, 3, 2)
"""A score's range is cut into at most 10,000 bins, or fewer if the table would be too large."""
FULLEST = 0.005
"""Bins are made narrower, while there is room, until none holds more of the rows than this."""
WEIGHT_PARTS = {f"weight_{place}": 2.0 ** (22 * place) for place in range(4)}
"""Weights are added as whole numbers, 22 bits at a time. A sum of fractions varies by order."""


@dataclass(frozen=True, eq=False)
class Counts:
    columns: dict[str, SourceColumn]
    """With a row for each combination of values. A weight is their sum, or a faulty one."""
    rows: Floats
    """How many of the table's rows each stands for."""
    bins: Mapping[str, Bins]


def count(
    table: SourceTable,
    options: DataOptions,
    names: Collection[str],
    for_rule: Collection[str],
    progress: Progress,
) -> Counts:
    """Of the columns in `names`. Those that are also `for_rule` are not cut into bands."""
    progress(COUNTING, None)
    return _Counter(table, options, list(dict.fromkeys(names)), for_rule, progress).counts()


class _Counter:
    def __init__(
        self,
        table: SourceTable,
        options: DataOptions,
        names: list[str],
        for_rule: Collection[str],
        progress: Progress,
    ) -> None:
        self._table, self._options = table, options
        self._aliases = {name: f"c{at}" for at, name in enumerate(names)}
        numeric = [*options.score, *dict(options.edges), *filter(None, [options.weight])]
        self._engine = engine_for(table, names, numeric, progress)
        if options.weight and not self._is_numeric(options.weight):
            raise CutlineError(
                f"The weights in {listed([options.weight])} are not stored as numbers."
            )
        for name, alias in self._aliases.items():
            if (kind := self._engine.schema[alias]).is_nested() or kind in (
                nw.Duration,
                nw.Unknown,
            ):
                raise CutlineError(
                    f"Column {listed([name])} holds values of the type {kind}, which cannot be "
                    "counted. Make it a column of numbers or of text first."
                )
        self._roles = Counter([*named_columns(options), *for_rule])
        if options.weight and self._roles[options.weight] > 1:
            raise CutlineError(
                f"The weights in {listed([options.weight])} are added up, so that column cannot "
                "have a second role. Make a copy of it for the other."
            )
        self._bands = {
            name: (self._ranged(name), parse_edges(edges))
            for name, edges in options.edges
            if self._is_numeric(name) and self._roles[name] == 1
        }

    def _is_numeric(self, name: str) -> bool:
        return bool(self._engine.schema[self._aliases[name]].is_numeric())

    def _ranged(self, name: str) -> Ranged:
        alias, codes = self._aliases[name], codes_for(name, self._table, self._options)
        return Ranged(alias, numeric_codes(codes), self._engine.schema[alias] == nw.Float32)

    def counts(self) -> Counts:
        exact = self._query({})
        if not self._engine.is_too_large(exact, limits.COUNTS) and (found := self._run({})):
            return found
        scores = self._binnable()
        spans = {name: self._span(name) for name in scores}
        # Several scores multiply the table, so they begin with few bins each.
        for digits in (DIGITS if len(scores) == 1 else DIGITS[-1:]) * bool(scores):
            binned = {name: self._binned(name, spans[name], digits) for name in scores}
            if found := self._run(binned):
                return self._refined(binned, found)
        raise CutlineError(
            f"{self._table.name} has more than {limits.COUNTS:,} combinations of "
            f"{listed([x for x in self._aliases if x != self._options.weight])}"
            f"{', even with the scores in bins' * bool(scores)}. Round the columns that hold "
            "measurements, store numbers as numbers, or use fewer scores and groups at a time."
        )

    def _binnable(self) -> list[str]:
        options = self._options
        shaped = (name for name in options.score if derived(options, name))
        labelled = *named_columns(replace(options, score=())), *shaped
        scores = options.score[bool(options.levels) :]
        return [name for name in scores if self._is_numeric(name) and name not in labelled]

    def _span(self, name: str) -> tuple[float, float]:
        """The plain query comes first, since engines answer it from a file's own statistics."""
        ranged = self._ranged(name)
        ends: dict[str, tuple[Summary, str]] = {
            "low": ("min", ranged.column),
            "high": ("max", ranged.column),
        }
        measured = ranged.as_doubles, lambda frame: frame.filter(ranged.is_measured())
        for steps in [measured] if ranged.codes else [(), measured]:
            found = self._engine.run(Query((), ends, steps), 1)
            assert found is not None
            low, high = (float(doubles(found[end])[0]) for end in ends)
            if np.isfinite(high - low):
                return low, high
        return 0.0, 1.0

    def _binned(self, name: str, span: tuple[float, float], digits: int) -> Binned:
        options, (low, high) = self._options, span
        scales = options.scale * len(options.score) if len(options.scale) == 1 else options.scale
        stated = dict(zip(options.score, scales, strict=False)).get(name)
        seems_logit = says_logit(self._table.field(name)) and (low < 0 or high > 1)
        is_logit = stated == "logit" or (stated is None and seems_logit)
        return Binned(
            **vars(self._ranged(name)),
            is_logit=is_logit,
            sign=-1 if options.lower_is_positive else 1,
            decimals=binning.decimals_for(1 if is_logit else high - low, digits),
        )

    def _refined(self, binned: dict[str, Binned], found: Counts) -> Counts:
        narrowed = Counter[str]()
        while crowded := [x for x in found.bins if self._is_crowded(found, x, binned[x])]:
            room = 3 * limits.COUNTS / len(found.rows)
            if room < 10:
                break
            if room < 10 ** len(crowded):
                # They take turns, from the first.
                crowded = [min(crowded, key=narrowed.__getitem__)]
            narrowed.update(crowded)
            binned |= {x: replace(binned[x], decimals=binned[x].decimals + 1) for x in crowded}
            if (finer := self._run(binned)) is None:
                break
            found = finer
        return found

    def _is_crowded(self, found: Counts, name: str, binned: Binned) -> bool:
        bins, values = found.bins[name], doubles(found.columns[name].chunks[0]) * binned.sign
        if binned.decimals >= binning.MOST_DECIMALS or np.abs(bins.numbers).max() > 1e13:
            return False
        mixed = bins.middles[bins.lows < bins.highs]
        rows = np.isin(values, mixed)
        sizes = np.bincount(mixed.searchsorted(values[rows]), found.rows[rows])
        return bool(sizes.max() > FULLEST * found.rows.sum())

    def _query(self, binned: Mapping[str, Binned]) -> Query:
        ranged = {name: each for name, (each, _) in self._bands.items()} | dict(binned)
        steps = [partial(each.in_bands, edges=edges) for each, edges in self._bands.values()]
        steps += [partial(each.in_bins) for each in binned.values()]
        summaries: dict[str, tuple[Summary, str]] = {"rows": ("len", "")}
        for each in ranged.values():
            summaries |= {f"{each.column}_{end}": (end, each.column) for end in ("min", "max")}
        keys = {x: ranged[x].key if x in ranged else alias for x, alias in self._aliases.items()}
        if weight := self._options.weight:
            steps.append(partial(_with_weights, column=self._aliases[weight]))
            keys[weight] = "faulty_weight"
            summaries |= {part: ("sum", part) for part in WEIGHT_PARTS}
        return Query(list(keys.values()), summaries, steps)

    def _run(self, binned: Mapping[str, Binned]) -> Counts | None:
        query = self._query(binned)
        if (counts := self._engine.run(query, limits.COUNTS)) is None:
            return None
        counts, columns, bins = _sorted(counts, query), {}, dict[str, Bins]()
        for name, alias in self._aliases.items():
            if name in binned:
                values, own = binned[name].read(counts)
                bins |= {name: own} if own else {}
            elif name in self._bands:
                kind = np.float32 if self._bands[name][0].is_single else np.float64
                values = doubles(counts[f"{alias}_min"]).astype(kind)
            elif name == self._options.weight:
                faulty = doubles(counts["faulty_weight"])
                parts = (doubles(counts[x]) / size for x, size in reversed(WEIGHT_PARTS.items()))
                values = np.where(faulty == 0, sum(parts), faulty)
            else:
                values = counts[alias]
            chunks = [array_of(values)]
            field = self._table.field(name).declared(chunks)
            columns[name] = SourceColumn(
                field, chunks, [range(len(counts))], "", self._table.mark(name)
            )
        return Counts(columns, doubles(counts["rows"]), bins)


def _with_weights(frame: Any, column: str) -> Any:
    """Adds its parts, and "faulty_weight": 0, or else a weight that a sum would hide."""
    frame = frame.with_columns(nw.col(column).cast(nw.Float64).fill_nan(None))
    weight, zero = nw.col(column), nw.lit(0.0)
    is_good = (weight >= 0) & (weight <= 2.0**53)
    frame = frame.with_columns(
        faulty_weight=nw.when(is_good).then(zero).otherwise(weight),
        rest=nw.when(is_good).then(weight).otherwise(zero),
    )
    for part in WEIGHT_PARTS:
        frame = frame.with_columns(nw.col("rest").floor().cast(nw.Float64).alias(part))
        frame = frame.with_columns(rest=(nw.col("rest") - nw.col(part)) * 2.0**22)
    return frame


def _sorted(counts: pa.Table, query: Query) -> pa.Table:
    """Engines return groups in any order."""
    keys = {name: counts[name] for name in query.keys}
    plain = {
        name: each.cast(each.type.value_type) if pa.types.is_dictionary(each.type) else each
        for name, each in keys.items()
    }
    order = pc.sort_indices(pa.table(plain), [(name, "ascending") for name in plain])
    return counts.take(order)
