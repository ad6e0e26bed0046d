"""A score's units, and exact conversions between its three forms.

own        as written in the file: 5.6 for a percentage, -2.82 for a logit
level      the own value, negated if lower is positive, so that higher always means "flag"
threshold  what users type and read: a risk, unless the scale is raw and it is the own value

Scores are never converted for a comparison. The cut-off moves to their units instead, because
5.6 / 100 < 0.056 in floating point.
"""

import math
import re
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Literal

import numpy as np

from cutline.core.arrays import Floats, Numbers
from cutline.core.data.bins import Bins
from cutline.core.errors import CutlineError
from cutline.core.options.parsing import Scale

NO_ONE = math.inf
EVERYONE = -math.inf


def exact(number: float) -> Fraction:
    """The decimal that a float was typed as, rather than its binary neighbour."""
    return Fraction(Decimal(repr(float(number))))


def with_unit(number: str, unit: str) -> str:
    return f"{number}{unit}" if unit in ("", "%") else f"{number} {unit}"


def expit(logits: Numbers) -> Numbers:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-logits))


def logit(risks: Numbers) -> Numbers:
    with np.errstate(divide="ignore"):
        return np.log(risks) - np.log1p(-risks)


@dataclass(frozen=True)
class Units:
    scale: Scale = "probability"
    lower_is_positive: bool = False
    float32: bool = False
    below: float | None = None
    """The largest limit among values written like "<0.01", which stand just under their limit."""
    above: float | None = None
    """The smallest limit among values written like ">5000"."""
    unit: str = ""
    """Of a raw score, such as ng/L."""
    words: tuple[str, ...] = ()
    """For a score in ordered words, those that 1, 2, 3… stand for."""
    published: tuple[float, ...] = ()
    """For a paper's figures, the only cut-offs at which anything is known."""
    lowest: float | None = field(default=None, compare=False)
    """If some cases had no score in time: the lowest real level. They stand just under it, and a
    lower cut-off is raised to it, so that none flags them."""
    bins: Bins | None = field(default=None, compare=False)

    @property
    def is_risk(self) -> bool:
        return self.scale != "raw"

    @property
    def has_limits(self) -> bool:
        """Whether there are cut-offs that it cannot decide."""
        return (self.below, self.above, self.lowest) != (None,) * 3 or bool(self.published)

    @property
    def comparison(self) -> Literal["<=", ">="]:
        """How an own value is compared with the own cut-off."""
        return "<=" if self.lower_is_positive else ">="

    @property
    def _whole(self) -> int:
        return 100 if self.scale == "percent" else 1

    def orient(self, values: Numbers) -> Numbers:
        """Own values as levels, or levels as own values."""
        return -values if self.lower_is_positive else values

    def level_of_own(self, own: float) -> float:
        """A stored float32 0.7 is below the float64 0.7, so the cut-off is stored the same way."""
        if self.float32:
            with np.errstate(over="ignore"):
                own = float(np.float32(own))
        return self.real(float(self.orient(own)))

    def real(self, level: float) -> float:
        """Raised to the lowest real level, if it is where cases with no score in time stand."""
        return level if self.lowest is None or level == EVERYONE else max(level, self.lowest)

    def own_of_level(self, level: float) -> float:
        own = self.orient(level)
        return (float(str(np.float32(own))) if self.float32 else float(own)) + 0.0

    def own_of_threshold(self, threshold: Fraction) -> float:
        if not self.is_risk:
            return float(threshold)
        chance = 1 - threshold if self.lower_is_positive else threshold
        if self.scale != "logit":
            return float(chance * self._whole)
        if not 0 < chance < 1:
            return -math.inf if chance <= 0 else math.inf
        return math.log(chance / (1 - chance))

    def level_of_threshold(self, threshold: Fraction) -> float:
        return self.level_of_own(self.own_of_threshold(threshold))

    def threshold_of_level(self, level: float) -> float:
        own = self.own_of_level(level)
        if not self.is_risk:
            return own
        if not math.isfinite(level):
            return level
        if self.scale == "probability" and not self.lower_is_positive:
            return own
        if self.scale == "logit":
            return float(expit(self.orient(own)))
        chance = exact(own) / self._whole
        return float(1 - chance if self.lower_is_positive else chance)

    def risks(self, levels: Numbers) -> Numbers:
        """Levels as float64 risks, for measures and plots; never for deciding who is flagged."""
        levels = np.asarray(levels, dtype=np.float64)
        if self.scale == "logit":
            return expit(levels)
        chances = levels / 100 if self.scale == "percent" else levels
        risks = 1 + chances if self.lower_is_positive else chances
        return risks if self.lowest is None else np.maximum(risks, 0)

    def levels_of_risks(self, risks: Floats) -> Floats:
        """The inverse of `risks`, for whole curves. One cut-off uses `level_of_threshold`."""
        levels: Floats = logit(risks)
        if self.scale != "logit":
            levels = (risks - 1 if self.lower_is_positive else risks) * self._whole
            # Rounding undoes the arithmetic's last digit, so that 5% meets a score of 5.
            levels = np.round(levels, 13)
        return levels.astype(np.float32).astype(np.float64) if self.float32 else levels

    def splits_bin(self, level: float) -> bool:
        return self.bins is not None and self.bins.split_by(level) is not None

    def between_bins(self, level: float) -> float:
        """A cut-off that splits a bin moves to the edge at which that bin is counted as before."""
        if (bins := self.bins) is None or (place := bins.split_by(level)) is None:
            return level
        is_above = bool(level > bins.middles[place])
        edge = self._edge(int(bins.numbers[place]) + is_above)
        moved = self.level_of_own(edge)
        if not self.splits_bin(moved):
            return moved
        # An engine's rounding can put a score on the wrong side of a round edge.
        return float(np.append(bins.lows, NO_ONE)[place + is_above])

    def _edge(self, number: int) -> float:
        assert self.bins is not None
        edge = number * self.bins.width
        return self.own_of_threshold(edge) if self.scale == "logit" else self.orient(float(edge))

    def threshold_between_bins(self, level: float) -> float:
        """That of `between_bins`. A logit's round risk does not survive the way there and back."""
        threshold = self.threshold_of_level(moved := self.between_bins(level))
        if self.bins is None or self.scale != "logit" or not math.isfinite(threshold):
            return threshold
        edge = round(threshold / self.bins.width) * self.bins.width
        return float(edge) if self.level_of_threshold(edge) == moved else threshold

    @property
    def numbered_words(self) -> dict[float, int]:
        """The words that are plain numbers, as in 2, 3, 4a, each with its place from 1."""
        places = enumerate(self.words, start=1)
        return {float(x): at for at, x in places if re.fullmatch(r"[+-]?\d+(\.\d+)?", x)}

    def place_of(self, typed: float) -> float:
        """The threshold that a typed number means. If some words are numbers, it is one of them."""
        if not (places := self.numbered_words):
            return typed
        if typed not in places:
            raise CutlineError(
                f"A cut-off on this score is one of its words: {', '.join(self.words)}."
            )
        return places[typed]

    def place_of_word(self, text: str) -> int | None:
        """From 1, whatever its case and spacing. None if the text is not one of the words."""
        words, word = [each.casefold() for each in self.words], " ".join(text.split()).casefold()
        return words.index(word) + 1 if word in words else None

    def numbered_word(self, threshold: float) -> str:
        """The inverse of `place_of`. Empty unless some words are numbers."""
        is_word = self.numbered_words and threshold in range(1, len(self.words) + 1)
        return self.words[int(threshold) - 1] if is_word else ""

    def spelled(self, threshold: float) -> str:
        """For a refusal, with its unit or as its word."""
        if self.words and threshold in range(1, len(self.words) + 1):
            return f"“{self.words[int(threshold) - 1]}”"
        if self.is_risk:
            return f"{100 * threshold:.6g}%"
        return with_unit(f"{threshold:.10g}", self.unit)

    def decides(self, levels: Numbers) -> Numbers:
        """Whether each cut-off lies outside the ranges that values such as "<0.01" stand for."""
        own = self.orient(np.asarray(levels, dtype=np.float64))
        if self.published:
            return np.isinf(own) | np.isin(own, self.published)
        low = -math.inf if self.below is None else self.orient(self.level_of_own(self.below))
        high = math.inf if self.above is None else self.orient(self.level_of_own(self.above))
        is_real = self.lowest is None or np.greater_equal(levels, self.lowest)
        return np.isinf(own) | ((own >= low) & (own <= high) & is_real)
