from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score

import cutline
from cutline.core.examples import EXAMPLES

BY_KEY = {example.key: example for example in EXAMPLES}
each_example = pytest.mark.parametrize("example", EXAMPLES, ids=list(BY_KEY))


def table(key):
    return pd.read_csv(BY_KEY[key].path)


def test_every_file_is_an_example_and_is_credited():
    folder = EXAMPLES[0].path.parent
    assert sorted(folder.glob("*.csv*")) == sorted(example.path for example in BY_KEY.values())
    credited = (folder / "CREDITS.md").read_text("utf-8")
    assert [example.key for example in EXAMPLES if example.path.name not in credited] == []


@each_example
def test_simulated_data_says_so_wherever_it_is_named(example):
    texts = (example.title, example.summary, example.credit, example.path.name)
    simulated = example.key in ("screening", "follow-up")
    assert ["simulated" in text.lower() for text in texts] == [simulated] * 4


@pytest.mark.slow
@each_example
def test_each_example_reaches_a_decision_with_every_row(example):
    options = {name: value for name, value in asdict(example.options).items() if value}
    if "classes" in options:
        options["classes"] = dict(options["classes"])
    result = cutline.read(example.path, **options).decide(cost_ratio=9, bootstrap=0).to_dict()
    rows = table(example.key)
    reported = rows[rows["part"] == "test"] if example.options.split else rows
    people = rows[example.options.person].nunique() if example.options.person else len(reported)
    assert (result["data"]["n"], result["data"]["excluded"]) == (people, 0)
    assert result["models"][0]["point"]["tp"] > 0


def test_the_first_example_has_two_imperfect_models_with_the_better_first():
    rows = pd.read_csv(EXAMPLES[0].path)
    malignant = rows["diagnosis"] == "malignant"
    fuller, small = (roc_auc_score(malignant, rows[name]) for name in EXAMPLES[0].options.score)
    assert (len(rows), malignant.sum()) == (569, 212)
    assert 0.8 < small < 0.88 < 0.92 < fuller < 0.96


def test_balanced_training_ranks_as_well_but_overstates_the_risk():
    rows = table("screening")
    assert (len(rows), rows["ill"].sum()) == (10_000, 100)
    assert rows["scan_and_blood"].mean() == pytest.approx(0.01, abs=0.002)
    assert rows["balanced_training"].mean() > 0.1
    assert roc_auc_score(rows["ill"], rows["balanced_training"]) == pytest.approx(
        roc_auc_score(rows["ill"], rows["scan_and_blood"]), abs=0.01
    )


def test_one_screening_site_does_worse():
    sites = table("screening").groupby("site")
    aurocs = {site: roc_auc_score(rows["ill"], rows["scan_and_blood"]) for site, rows in sites}
    assert aurocs.pop("West") < min(aurocs.values()) - 0.1


def test_the_penguins_are_split_and_their_probabilities_add_up():
    rows = table("penguins")
    assert rows["part"].value_counts().to_dict() == {"train": 240, "test": 102}
    np.testing.assert_allclose(rows.filter(like="p_").sum(axis=1), 1, atol=1e-12)


def test_log_loss_and_net_benefit_pick_different_checkpoints():
    rows = table("checkpoints").query("part == 'validation'")
    risks, nine = rows.filter(like="epoch_"), rows["nine"]
    losses = risks.apply(lambda risk: log_loss(nine, risk))
    benefits = (risks >= 0.5).mul(2 * nine - 1, axis=0).mean()
    assert risks.shape[1] == 40
    assert benefits.max() - benefits[losses.idxmin()] > 0.01
    assert losses[benefits.idxmax()] > 1.2 * losses.min()


def test_follow_up_has_every_kind_of_ending_before_the_horizon_and_people_beyond_it():
    rows = table("follow-up")
    endings = rows["status"][rows["years"] < 10].value_counts()
    assert endings[["stroke", "died", "censored"]].min() > 100
    assert (rows["years"] > 10).sum() > 500
