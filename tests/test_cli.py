"""`cutline evaluate`."""

import json
import subprocess
import sys

import pandas as pd
import pytest

import cutline
from cutline.cli import main
from tests.evidence import obvious
from tests.evidence.samples import calibrated

Y, P = calibrated(0, 200)
P = P.round(3)


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "scores.csv"
    pd.DataFrame({"cancer": Y.astype(int), "risk": P}).to_csv(path, index=False)
    return path


@pytest.fixture
def evaluate(data, capsys):
    def run(*flags, file=data):
        status = main(["evaluate", str(file), "--bootstrap", "20", *map(str, flags)])
        return status, *capsys.readouterr()

    return run


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def test_the_json_is_what_the_api_gives(evaluate, data):
    flags = "--cost-ratio 9 --harm 1% --prevalence 0.1 --range 4 19 --comparator scan=0.8,0.9"
    status, out, err = evaluate("--json", *flags.split())
    study = cutline.read(data, prevalence=0.1, comparator="scan=0.8,0.9")
    assert (status, err) == (0, "")
    assert (
        strict(out) == study.decide(cost_ratio=9, harm=0.01, range=(4, 19), bootstrap=20).to_dict()
    )


def test_plain_text_gives_the_rule_and_the_counts(evaluate):
    status, out, _ = evaluate("--threshold", "10%", "--all")
    assert status == 0
    assert "Flag when risk ≥ 0.1\n" in out
    counts = "{} found, {} false alarms, {} missed, {} rightly spared"
    assert counts.format(*obvious.cells(Y, P, 0.1)) in out


def test_infinite_and_undefined_values_are_null(evaluate, data):
    data.write_text("cancer,risk\n1,0\n0,0.5\n0,0.9\n1,0.2\n")
    model = strict(evaluate("--json", "--cost-ratio", "1/9", "--rule", "min-cost")[1])["models"][0]
    point, log_loss = model["point"], model["measures"]["log_loss"]
    assert (point["threshold"], point["ppv"]["value"], log_loss["value"]) == (None, None, None)
    assert (point["tp"], point["fn"]) == (0, 2)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--score nothing", "nothing"),
        ("--cost-ratio 0", "above 0"),
        ("--cost-ratio often", "“often” is not a number"),
        ("--cost 9", "--cost"),
        ("--threshold 10", "--threshold 0.1"),
        ("--rule best", "no rule “best”"),
        ("--rule fixed", "--threshold"),
        ("--rule risk --cost-ratio 9 --scale raw", "raw score"),
        ("--prevalence 2", "--prevalence 0.02"),
        ("--comparator scan=80,90", "sensitivity of “scan”"),
    ],
)
def test_a_refusal_exits_with_2_and_names_its_cause_on_standard_error(evaluate, flags, cause):
    status, out, err = evaluate("--json", *flags.split())
    assert (status, out) == (2, "")
    assert cause in err


def test_a_missing_file_is_named(evaluate, tmp_path):
    status, _, err = evaluate(file=tmp_path / "absent.csv")
    assert status == 2
    assert "absent.csv" in err


def test_a_table_replaces_a_file_only_with_force(evaluate, tmp_path):
    table = tmp_path / "thresholds.csv"
    table.write_text("mine")
    status, _, err = evaluate("--table", table)
    assert (status, table.read_text()) == (2, "mine")
    assert "--force" in err
    assert evaluate("--table", table, "--force")[0] == 0
    rows = pd.read_csv(table)
    assert rows["threshold"].tolist() == sorted(set(P), reverse=True)
    assert rows["tp"].tolist() == [obvious.cells(Y, P, each)[0] for each in rows["threshold"]]


def test_evaluating_needs_no_qt(data):
    script = (
        "import sys; from cutline.cli import main; status = main(sys.argv[1:]); "
        "sys.exit(status or 'PySide6' in sys.modules)"
    )
    command = [sys.executable, "-c", script, "evaluate", data, "--json", "--bootstrap", "0"]
    done = subprocess.run(command, capture_output=True, check=True)
    assert strict(done.stdout)["data"]["n"] == 200


@pytest.mark.parametrize("flags", [["--cost-ratio", "10%"], ["--harm", "9" * 400]])
def test_a_number_of_the_wrong_kind_is_refused_by_name(ward, flags, capsys):
    assert main(["evaluate", str(ward[0]), "--score", "risk", *flags]) == 2
    assert flags[0] in capsys.readouterr().err


def test_progress_shows_on_a_terminal_and_nowhere_else(ward, capsys, monkeypatch):
    command = ["evaluate", str(ward[0]), "--score", "risk", "--bootstrap", "20", "--json"]
    monkeypatch.setattr("cutline.cli.terminal.QUIET_SECONDS", 0)
    main(command)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(command)
    assert "Fitting and resampling…" in capsys.readouterr().err
