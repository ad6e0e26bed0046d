"""Reading the columns that divide people into sites and groups."""

from collections.abc import Mapping
from dataclasses import replace

from cutline.core.data.caveat import Caveat
from cutline.core.data.cohort import NOT_RECORDED, Labels
from cutline.core.errors import CutlineError
from cutline.core.options import DataOptions
from cutline.core.policy.grouping import band_names
from cutline.core.reading import limits
from cutline.core.reading.cells.categories import in_declared_order, names_of, read_categories
from cutline.core.reading.cells.numbers import read_numbers
from cutline.core.reading.cells.spelling import lacks_number, quoted, read_number, spell
from cutline.core.reading.cells.table import SourceColumn, SourceTable
from cutline.core.reading.columns import bands
from cutline.core.reading.columns.missing import codes_for
from cutline.core.reading.columns.outcomes import known_labels


class Factors:
    """The sites and then each column of groups, with the options and notes that reading gave."""

    def __init__(
        self,
        table: SourceTable,
        columns: Mapping[str, SourceColumn],
        options: DataOptions,
        *,
        keeps_declared_order: bool,
    ) -> None:
        self._table, self._keeps_declared_order = table, keeps_declared_order
        self.options = options
        self.notes: list[Caveat] = []
        sites = [self._labels(columns[options.site], are_sites=True)] if options.site else []
        self.labels = (*sites, *(self._groups(columns[name]) for name in options.group))
        groups = sum(len(each.names) - 1 for each in self.labels)
        limits.enforce(groups, limits.GROUPS, table.name, "groups and sites in all")

    def _missing(self, column: SourceColumn) -> list[str]:
        return codes_for(column.name, self._table, self.options)

    def _groups(self, column: SourceColumn) -> Labels:
        if (edges := dict(self.options.edges).get(column.name)) is not None:
            return self._bands(column, bands.parse_edges(edges))
        try:
            return self._labels(column, are_sites=False)
        except CutlineError as error:
            if not any(map(read_number, self._table.sample[column.name])):
                raise
            raise CutlineError(
                f"{error.cause} If it holds measurements, cut it into bands.",
                "Add their edges to {group}, as in {example}.",
                example=quoted(f"{column.name}:50,65"),
            ) from None

    def _labels(self, column: SourceColumn, *, are_sites: bool) -> Labels:
        labels = read_categories(column)
        known = known_labels(labels.items, self._missing(column))
        self.notes += [] if are_sites else bands.many_groups_notes(column.name, known)
        ordered = in_declared_order(known, column.field)
        if self._keeps_declared_order and ordered != known:
            known, self.options = ordered, replace(self.options, declared_labels=True)
        # Two codes can carry the same value label.
        names = dict.fromkeys([*names_of(known), NOT_RECORDED])
        places = {name: place for place, name in enumerate(names)}
        codes = labels.recoded({item: places[item.name] for item in known}, places[NOT_RECORDED])
        return Labels(tuple(names), codes, column.name, are_sites)

    def _bands(self, column: SourceColumn, edges: list[float]) -> Labels:
        cells = [cell for cell in self._table.sample[column.name] if not lacks_number(cell)]
        if cells and not any(map(read_number, cells)):
            raise CutlineError(
                f"Column {quoted(column.name)} holds no numbers, so it cannot be cut into bands."
            )
        measured = read_numbers(column, self._missing(column), at_limit=True)
        names, codes = band_names(edges), bands.band_codes(measured, edges)
        self.notes += bands.empty_band_notes(measured, names, codes)
        self.options = self.options.with_edges(column.name, ",".join(map(spell, edges)))
        return Labels((*names, NOT_RECORDED), codes, column.name)
