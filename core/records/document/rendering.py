"""A record as JSON, PDF and HTML. People's text reaches the templates as data, never as markup."""

import base64
import json
import re
import threading
import unicodedata
from dataclasses import fields, is_dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from cutline.core.errors import CutlineError
from cutline.core.records.document.layout import document_of
from cutline.core.records.format.sniff import ATTACHMENT
from cutline.core.records.format.versions import Json
from cutline.core.records.privacy.pictures import Picture
from cutline.core.records.record import Record
from cutline.core.report.render.characters import printable
from cutline.core.report.render.palette import LIGHT

PAPERS = {"a4": "a4", "letter": "us-letter"}
SERIF = ("Libertinus Serif",)
"""Built into typst, so it is there on any machine. Other scripts fall back on system fonts."""
SANS = ("Segoe UI", "Helvetica", "Arial", "sans-serif")
LINE_LENGTH = 100

_MISSING_GLYPH = re.compile(r'the text `"(.*?)"` could not be displayed')
_ONE_AT_A_TIME = threading.Lock()


def as_json(record: Record) -> bytes:
    return (_laid_out(record.stored, "") + "\n").encode(errors="backslashreplace")


def _laid_out(value: Any, indent: str) -> str:
    """Indented, but with short objects and lists of numbers on one line."""
    flat = json.dumps(value, ensure_ascii=False, allow_nan=False)
    if len(flat) <= LINE_LENGTH or not isinstance(value, dict | list):
        return flat
    inner = indent + "  "
    if isinstance(value, dict):
        lines = (f"{_laid_out(key, '')}: {_laid_out(x, inner)}" for key, x in value.items())
    elif any(isinstance(each, dict | list | str) for each in value):
        lines = (_laid_out(each, inner) for each in value)
    else:
        return flat
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{flat[-1]}"


def _template(name: str) -> str:
    return (files("cutline.resources") / "report" / name).read_text("utf-8")


@lru_cache(maxsize=32)
def as_svg(picture: Picture, fonts: tuple[str, ...] = SANS) -> str:
    """Cached, because the preview is set again as the user types, with the same figures."""
    from cutline.core.report.render import svg

    return svg.as_svg(picture.figure(), picture.marks, fonts)


def _plain(value: Any, fonts: tuple[str, ...]) -> Any:
    """A document as lists and dictionaries, each block with its kind and each plot drawn."""
    if isinstance(value, Picture):
        texts = {"alt": f"{value.title}. {value.marks.summary}", "reading": value.reading}
        return {"svg": as_svg(value, fonts)} | {key: printable(text) for key, text in texts.items()}
    if is_dataclass(value):
        content = {each.name: _plain(getattr(value, each.name), fonts) for each in fields(value)}
        return {"block": type(value).__name__.lower(), **content}
    if isinstance(value, tuple):
        return [_plain(each, fonts) for each in value]
    return printable(value) if isinstance(value, str) else value


def _content(record: Record, paper: str, fonts: tuple[str, ...]) -> Json:
    if paper not in PAPERS:
        raise CutlineError(f"There is no paper size “{paper}”. They are: {', '.join(PAPERS)}.")
    content: Json = _plain(document_of(record), fonts)
    return content | {"colours": dict(LIGHT), "paper": paper, "attachment": ATTACHMENT}


def as_html(record: Record, paper: str = "a4") -> bytes:
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    page = environment.from_string(_template("record.html")).render(
        _content(record, paper, SANS), attached=base64.b64encode(as_json(record)).decode()
    )
    return page.encode()


@cache
def _fonts() -> Any:
    import typst

    return typst.Fonts()


def _typeset(template: str, inputs: dict[str, str], **options: Any) -> list[bytes]:
    """One file for a PDF, and one for each page otherwise."""
    import typst

    try:
        with _ONE_AT_A_TIME:
            source = _template(template).encode()
            made = typst.compile(source, font_paths=_fonts(), sys_inputs=inputs, **options)
    except typst.TypstError as error:
        raise _refusal(error.diagnostic or error.message) from error
    return made if isinstance(made, list) else [made]


def _refusal(diagnostic: str) -> CutlineError:
    missing = "".join(_MISSING_GLYPH.findall(diagnostic))
    missing = re.sub(r"\\u\{(\w+)\}", lambda code: chr(int(code[1], 16)), missing)
    if not missing:
        return CutlineError(f"The document could not be typeset: {diagnostic.splitlines()[0]}")
    names = [
        f"“{letter}” (U+{ord(letter):04X} {unicodedata.name(letter, 'unnamed')})"
        for letter in list(dict.fromkeys(missing))[:5]
    ]
    return CutlineError(
        f"No font on this computer has {', '.join(names)}, which would print as empty boxes. "
        "Install a font for that script, change the text, or save as HTML."
    )


def _record_inputs(record: Record, paper: str) -> dict[str, str]:
    content = _content(record, paper, SERIF)
    return {"document": json.dumps(content | {"paper": PAPERS[paper]}, ensure_ascii=False)}


def as_pdf(record: Record, paper: str = "a4") -> bytes:
    """PDF/A-3 allows the attachment, and makes a missing glyph an error rather than a box."""
    inputs = _record_inputs(record, paper) | {"attached": as_json(record).decode()}
    timestamp = max(int(record.provenance.created.timestamp()), 0)
    return _typeset("record.typ", inputs, pdf_standards=["a-3b"], timestamp=timestamp)[0]


def as_pages(record: Record, paper: str, dots_per_inch: float) -> list[bytes]:
    """The PDF's pages as PNG images, for a preview."""
    return _typeset("record.typ", _record_inputs(record, paper), format="png", ppi=dots_per_inch)


def as_png(picture: Picture) -> bytes:
    inputs = {"svg": as_svg(picture, SERIF)}
    _typeset("figure.typ", inputs, pdf_standards=["a-3b"], timestamp=0)  # Finds missing glyphs.
    return _typeset("figure.typ", inputs, format="png", ppi=300)[0]
