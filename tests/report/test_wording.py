"""Numbers, words and sentences."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest

from cutline.core.data.estimate import Estimate
from cutline.core.data.units import Units
from cutline.core.nouns import Nouns
from cutline.core.policy.counts import Confusion
from cutline.core.policy.policy import YES_OR_NO
from cutline.core.report.text import numbers, sentences, verdicts
from cutline.core.report.text.people import (
    Wording,
    base_of,
    cell_texts,
    difference_in_people,
    whole_people,
)
from cutline.core.report.text.words import with_article, words_for
from tests.evidence.samples import analysis_of, decision_of

CLINIC = Nouns(
    "patient", "patients", "cancer", "cancers", "referral", "referrals", "refer", "referred"
)


@pytest.mark.parametrize(
    ("form", "whole"),
    [
        (numbers.percent, 100),
        (lambda share: numbers.percent(share, 1), 100),
        (lambda share: numbers.rough_threshold(share, True), 100),
        (lambda share: numbers.value_of(share, "number", 1000), 1),
        (numbers.chance, 100),
    ],
)
def test_only_none_reads_as_0_and_only_all_as_the_whole(form, whole):
    edges = [*np.geomspace(1e-8, 0.5, 300), 0.005, 0.0005, 0.00005]
    for share in (*edges, *(1 - edge for edge in edges)):
        assert 0 < float(form(share).split()[-1].rstrip("%")) < whole, share


def test_a_small_count_or_amount_never_reads_as_0():
    for value in np.geomspace(1e-8, 2, 200):
        assert float(numbers.count(value)) > 0
        assert float(numbers.amount(value)) > 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (numbers.percent(0), "0%"),
        (numbers.percent(1), "100%"),
        (numbers.percent(0.041), "4.1%"),
        (numbers.percent(math.nan), "not defined"),
        (numbers.count(math.nan), "not estimable"),
        (numbers.count(12345), "12,345"),
        (numbers.fixed(-0.0001, 2), "0.00"),
        (numbers.threshold(0.056, True), "5.6%"),
        (numbers.ratio(Fraction(1, 3)), "1/3"),
        (numbers.p_value(0.0004), "p < 0.001"),
        (numbers.estimate_of(Estimate(0.954, 0.93, 0.97), "share"), "95% (93–97)"),
    ],
)
def test_formats(text, expected):
    assert text == expected


@pytest.mark.parametrize(
    "phrase",
    [
        "a cancer",
        "an ulcer",
        "a uterine cancer",
        "an MI",
        "a UTI",
        "an X-ray",
        "a stroke",
        "an hour",
    ],
)
def test_the_article_follows_the_sound(phrase):
    assert with_article(phrase.split(" ", 1)[1]) == phrase


def test_a_users_braces_stay_text():
    assert words_for(Nouns(case="{verb}"))("{a_case}") == "a {verb}"


def test_counts_per_base_add_up_and_the_cases_stay_the_same_at_every_cut_off():
    for tp, fp in np.random.default_rng(0).integers(0, (38, 858), (300, 2)):
        whole = whole_people(Confusion(float(tp), float(fp), 37.0, 857.0), 1000)
        assert (whole.tp + whole.fn, whole.fp + whole.tn) == (41, 959)
        assert abs(whole.fp - fp / 0.894) < 1


def test_a_cell_that_holds_someone_never_reads_0():
    texts = cell_texts(Confusion(4999.0, 0.0, 5000.0, 5000.0), 1000)
    assert (texts["fn"], texts["fp"]) == ("<1", "0")


@pytest.mark.parametrize(("prevalence", "base"), [(0.3, 1000), (0.01, 10_000), (1e-4, 1_000_000)])
def test_a_rare_outcome_gets_a_larger_base(prevalence, base):
    assert base_of(analysis_of([0, 1], [0.1, 0.2], prevalence=prevalence)) == base


def test_two_cut_offs_differ_in_people():
    ours, theirs = Confusion(50, 100, 100, 900), Confusion(58, 145, 100, 900)
    assert (
        str(difference_in_people(theirs, ours, Wording(CLINIC, False, YES_OR_NO, 0, 1000)))
        == "8 more cancers found for 45 more needless referrals"
    )


def test_a_users_noun_does_not_decide_where_a_change_breaks_into_lines():
    words = Wording(Nouns(cases="cancers found late"), False, YES_OR_NO, 0, 1000)
    change = difference_in_people(Confusion(58, 145, 100, 900), Confusion(50, 100, 100, 900), words)
    assert change.first_line == "8 more cancers found late found"
    assert change.second_line == "for 45 more false alarms"


@pytest.mark.parametrize(
    ("units", "scores", "expected"),
    [
        (Units("percent"), [5.0, 50.0], "Flag when a ≥ 10"),
        (Units(lower_is_positive=True), [0.95, 0.5], "Flag when a ≤ 0.9"),
        (Units("logit"), [-3.0, 0.0], "Flag when a ≥ −2.2"),
        (Units("raw", lower_is_positive=True), [140.0, 42.5], "Flag when a ≤ 42.5"),
    ],
)
def test_the_exact_rule_is_in_the_files_own_units(units, scores, expected):
    decision = decision_of(analysis_of([0, 1], scores, units=units), 9)
    assert sentences.exact_rule(decision) == expected


def test_the_value_of_more_data_is_given_per_thousand():
    cells = [16, 10, 14, 30]
    event, risks = np.repeat([1, 1, 0, 0], cells), np.repeat([0.7, 0.3, 0.7, 0.3], cells)
    decision = decision_of(analysis_of(event, risks, bootstrap=2000), 1)
    tp, fn, fp, tn = np.random.default_rng(0).dirichlet(np.add(cells, 0.5), 50_000).T
    benefits = 1000 * np.array([tp - fp, tp + fn - fp - tn, 0 * tp])
    worth = benefits.max(axis=0).mean() - benefits.mean(axis=1).max()
    said = re.fullmatch(
        r"Settling which choice is best would add ([\d.]+) per 1,000 to the net benefit\.",
        verdicts.value_of_more_data(decision),
    )
    assert float(said[1]) == pytest.approx(worth, rel=0.15)


def test_estimated_cells_add_up_to_the_number_flagged_in_the_study():
    whole = whole_people(Confusion(70.45, 58.55, 200.45, 699.55), 900)
    assert (whole.tp, whole.fp, whole.cases, whole.controls) == (70, 59, 200, 700)
    whole = whole_people(Confusion(100.6, 28.4, 200.49, 699.51), 900)
    assert (whole.tp, whole.fp) == (101, 28)
