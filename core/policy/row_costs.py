"""Costs that differ from row to row, and the rule that follows from them.

A row is flagged when that has the lower expected cost: when risk × (FN − TP) is at least
(1 − risk) × (FP − TN). The rule is written as a pathway, so it is counted, applied and exported
like any other.
"""

from dataclasses import dataclass

from cutline.core.caching import lazy
from cutline.core.data.covariates import ColumnNames, Covariates
from cutline.core.errors import CutlineError
from cutline.core.policy.conditions import Arithmetic, Column, Comparison, Number, Term
from cutline.core.policy.grammar import condition_text, number_text
from cutline.core.policy.pathway import Pathway, When

Cost = float | str
"""A number, or the name of a column."""


def _term(cost: Cost, times: float = 1) -> Term:
    if not isinstance(cost, str):
        return Number(float(f"{cost * times:.15g}"))
    return Column(cost) if times == 1 else Arithmetic(Number(times), "*", Column(cost))


def _less(one: Term, other: Term) -> Term:
    return one if other == Number(0) else Arithmetic(one, "-", other)


@dataclass(frozen=True)
class RowCosts:
    tp: Cost
    fp: Cost
    fn: Cost
    tn: Cost
    unit: str = ""
    miss_scale: float = 1.0
    """What the cost of every miss is multiplied by."""
    risk: str = ""
    """The column of risks."""
    certain: float = 1.0
    """What that column holds for certainty: 100 if it is in percent."""
    is_reversed: bool = False
    """It holds the chance of not having the outcome."""

    def __post_init__(self) -> None:
        if not 1e-6 <= self.miss_scale <= 1e6:
            raise CutlineError(
                "The cost of a miss can be multiplied by anything from a millionth to a million, "
                f"not by {self.miss_scale:g}."
            )

    @property
    def four(self) -> tuple[Cost, Cost, Cost, Cost]:
        return self.tp, self.fp, self.fn, self.tn

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each for each in self.four if isinstance(each, str)))

    @property
    def covariates(self) -> ColumnNames:
        return ColumnNames(frozenset([*self.columns, self.risk]))

    @lazy
    def miss(self) -> Term:
        """What missing a case costs, beyond finding it."""
        return _less(_term(self.fn, self.miss_scale), _term(self.tp))

    @lazy
    def alarm(self) -> Term:
        """What a false alarm costs, beyond sparing that person."""
        return _less(_term(self.fp), _term(self.tn))

    @lazy
    def pathway(self) -> Pathway:
        sides: list[Term] = [Column(self.risk)]
        sides.append(Arithmetic(Number(self.certain), "-", sides[0]))
        risk, rest = reversed(sides) if self.is_reversed else sides
        gain, loss = Arithmetic(risk, "*", self.miss), Arithmetic(rest, "*", self.alarm)
        return Pathway((When(1, condition_text(Comparison(gain, ">=", loss))),))

    def refuse_negative(self, covariates: Covariates) -> None:
        for column in (covariates.numbers[name] for name in self.columns):
            if count := int((is_negative := column.values < 0).sum()):
                first = number_text(float(column.values[is_negative.argmax()]))
                which = "a negative cost," if count == 1 else f"{count:,} negative costs, such as"
                raise CutlineError(
                    f"Column “{column.name}” has {which} {first}. A cost must be 0 or more.",
                    "If that is a code for unknown, add {missing:{code}}.",
                    code=first,
                )
