"""A text file's encoding: detected, stated, noted and recorded."""

import gzip
import io

import chardet
import numpy as np
import pytest

from cutline.core.options import DataOptions
from cutline.core.reading import read_scores, write_with_column
from cutline.core.reading.formats.text import streams
from tests.reading.samples import codes, people, read, refusal, text_of


def table(sites, rows=60):
    events, risks = people(rows)
    return text_of(site=(sites * rows)[:rows], outcome=events.astype(int), risk=risks)


@pytest.fixture
def save(tmp_path):
    def saved(content):
        (path := tmp_path / "sites.csv").write_bytes(content)
        return path

    return saved


def sites_in(path, **options):
    return set(read(path, group="site", **options).factors[0].names)


@pytest.mark.parametrize(
    ("encoding", "sites"),
    [
        ("cp1250", ["Łódź", "Kraków", "Gdańsk"]),
        ("cp1250", ["Dvořák", "Černý", "Němec"]),
        ("cp1251", ["Москва", "Казань"]),
        ("cp1252", ["Zürich", "Genève", "Bern"]),
        ("cp1253", ["Αθήνα", "Πάτρα"]),
        ("cp1254", ["İzmir", "Muğla", "Eskişehir"]),
        ("cp932", ["東京", "大阪", "さいたま"]),
    ],
)
def test_a_code_page_is_detected_noted_and_recorded(encoding, sites, save):
    path = save(table(sites).encode(encoding))
    cohort = read(path, group="site")
    assert set(cohort.factors[0].names) == set(sites)
    assert (codes(cohort), cohort.origin.options.encoding) == (["encoding"], encoding)
    assert encoding in cohort.origin.notes[0].message
    again = read(path, **vars(cohort.origin.options))
    assert (again.origin.options, codes(again)) == (cohort.origin.options, [])


@pytest.mark.parametrize("site", ["Niño", "Genève", "Tromsø", "São Paulo", "µg/L", "Größe"])
def test_one_western_accent_is_read_as_western(site, save):
    assert sites_in(save(table(["Bern"] * 59 + [site]).encode("cp1252"))) == {"Bern", site}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
@pytest.mark.parametrize("site", ["Bern", "Łódź"])
def test_unicode_is_neither_noted_nor_recorded(encoding, site, save):
    cohort = read(save(table([site]).encode(encoding)), group="site")
    assert cohort.factors[0].names == (site,)
    assert (codes(cohort), cohort.origin.options.encoding) == ([], None)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_accents_far_down_a_file_are_found_with_one_call(pack, save, monkeypatch):
    monkeypatch.setattr(streams, "PIECE_BYTES", 100_000)
    calls, detect = [], chardet.detect
    monkeypatch.setattr(chardet, "detect", lambda *a, **k: calls.append(1) or detect(*a, **k))
    text = table(["Bern"], 40_000) + "Москва,1,0.5\n" * 50
    cohort = read(save(pack(text.encode("cp1251"))), group="site")
    assert cohort.factors[0].names == ("Bern", "Москва")
    assert (codes(cohort), cohort.origin.options.encoding, calls) == (["encoding"], "cp1251", [1])


def test_a_first_accent_at_the_end_of_a_piece_is_still_utf8(save, monkeypatch):
    content = table(["Bern"] * 50 + ["Köln"]).encode()
    monkeypatch.setattr(streams, "PIECE_BYTES", content.index("ö".encode()) + 1)
    assert sites_in(save(content)) == {"Bern", "Köln"}


def test_utf8_that_goes_on_in_another_encoding_is_noted(save, monkeypatch):
    monkeypatch.setattr(streams, "PIECE_BYTES", 400)
    cohort = read(save(table(["Köln"]).encode() + b"K\xf6ln,1,0.5\n"), group="site")
    assert (set(cohort.factors[0].names), codes(cohort)) == ({"Köln", "K\ufffdln"}, ["encoding"])


def test_padding_at_the_end_does_not_make_text_binary(save):
    assert sites_in(save(table(["Köln"]).encode("cp1252") + b"\0" * 100)) == {"Köln"}


def test_json_has_an_encoding_too(save):
    lines = "".join(f'{{"site": "Москва", "outcome": {n % 2}, "risk": 0.{n}}}\n' for n in range(9))
    assert read(save(lines.encode("cp1251"))).origin.options.encoding == "cp1251"


def test_a_stated_encoding_overrides_detection_and_is_recorded(save):
    assert sites_in(save(table(["Łódź"]).encode("cp1250")), encoding="cp1252") == {"£ódŸ"}
    assert sites_in(save(table(["Łódź"]).encode("cp852")), encoding="CP852") == {"Łódź"}
    assert read(save(table(["Bern"]).encode()), encoding="utf-8").origin.options.encoding == "utf-8"


def test_a_byte_that_a_stated_code_page_leaves_out_is_replaced(save):
    content = table(["a?b"]).encode().replace(b"?", b"\x81")
    assert sites_in(save(content), encoding="cp1252") == {"a\ufffdb"}


@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "utf-16", "cp932"])
def test_bytes_that_a_stated_encoding_cannot_decode_are_refused(encoding, save):
    message = refusal(save(table(["Café"]).encode("cp1252")), encoding=encoding)
    assert f"as {encoding} text" in message
    assert "--encoding" in message


@pytest.mark.parametrize("name", ["klingon", "base64", "{0}", "a\0"])
def test_an_unknown_encoding_is_refused(name, save):
    assert "There is no encoding" in refusal(save(table(["Bern"]).encode()), encoding=name)


def test_pasted_text_has_no_encoding_to_state():
    cohort = read(table(["Łódź"]), group="site", encoding="cp1252")
    assert (cohort.factors[0].names, cohort.origin.options.encoding) == (("Łódź",), None)


def test_binary_data_are_refused(save):
    assert "not a table" in refusal(save(np.random.default_rng(0).bytes(5000)))


def test_new_scores_and_their_copy_use_the_stated_encoding(save):
    path = save("jméno,skóre\nDvořák,0.2\nČerný,0.7\n".encode("cp852"))
    options, copy = DataOptions(score=("skóre",), encoding="cp852"), io.BytesIO()
    scores = read_scores(path, options)
    assert scores.score.values.tolist() == [0.2, 0.7]
    write_with_column(scores, "flagged", np.array([0, 1]), ".tsv", copy)
    assert copy.getvalue().decode("utf-8-sig").split()[3::3] == ["Dvořák", "Černý"]
