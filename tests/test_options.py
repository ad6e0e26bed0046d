"""An option is declared once, and a refusal names it as its caller does."""

import inspect
import pickle
from dataclasses import dataclass

import pytest

import cutline
from cutline.cli import main
from cutline.core import options
from cutline.core.errors import CutlineError
from cutline.core.examples import EXAMPLES
from cutline.core.options.declaration import option
from cutline.core.options.spelling import as_flag, in_window
from cutline.core.typed_numbers import parse_whole

BIOPSY = {"outcome": "diagnosis", "positive": "malignant", "score": "fuller_model"}
FLAGS = [str(EXAMPLES[0].path), *(f"--{name}={value}" for name, value in BIOPSY.items())]


def test_one_declaration_gives_a_flag_and_its_place_in_the_json(monkeypatch, capsys):
    @dataclass(frozen=True)
    class Settings(options.Settings):
        inner_folds: int = option("N", "folds within each fold", default=5, parse=parse_whole)

    # This also imports what the command needs, which would otherwise keep the patched class.
    assert main(["evaluate", *FLAGS, "--bootstrap=0", "--json"]) == 0
    assert "inner_folds" not in capsys.readouterr().out
    monkeypatch.setattr(options, "Settings", Settings)
    assert main(["evaluate", *FLAGS, "--bootstrap=0", "--inner-folds=7", "--json"]) == 0
    assert '"inner_folds": 7' in capsys.readouterr().out


def test_the_parameters_of_decide_have_the_declared_defaults():
    parameters = inspect.signature(cutline.Study.decide).parameters.values()
    named = {each.name: each.default for each in parameters if each.kind is each.KEYWORD_ONLY}
    declared = {name: each.default for name, each in options.choice_options().items()}
    assert named == declared | {"threshold": None}


def test_a_refusal_names_a_flag_on_the_command_line_and_a_keyword_in_python(capsys):
    assert main(["evaluate", *FLAGS, "--scale=raw", "--rule=risk", "--cost-ratio=9"]) == 2
    assert "Use --rule min-cost or --rule recalibrated, or correct --scale." in (
        capsys.readouterr().err
    )
    with pytest.raises(CutlineError) as refusal:
        cutline.read(EXAMPLES[0].path, scale="raw", **BIOPSY).decide(rule="risk", cost_ratio=9)
    assert str(refusal.value).endswith(
        "Use `rule='min-cost'` or `rule='recalibrated'`, or correct `scale`."
    )


@pytest.mark.parametrize(
    ("advice", "flags", "keywords", "controls"),
    [
        ("{time}", "--time", "`time`", "“Follow-up time”"),
        ("{classes}", "--class", "`classes`", "“Class score”"),
        ("{force:True}", "--force", "`force=True`", ""),
        ("{prevalence:0.02}", "--prevalence 0.02", "`prevalence=0.02`", ""),
        ("{missing:-99}", "--missing=-99", "`missing=-99`", "“-99” under “Means unknown”"),
        ("{sheet:{name}}", "--sheet '{a} b'", "`sheet='{a} b'`", "“{a} b” under “Sheet”"),
    ],
)
def test_advice_is_spelled_for_each_caller(advice, flags, keywords, controls):
    refusal = pickle.loads(pickle.dumps(CutlineError("{No}.", advice, name="{a} b")))
    assert refusal.spelled(as_flag) == f"{{No}}. {flags}"
    assert str(refusal) == f"{{No}}. {keywords}"
    assert in_window(refusal) == f"{{No}}. {controls}".strip()
