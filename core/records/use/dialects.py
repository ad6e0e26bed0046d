"""How each database names a column, and tells a score from NaN, text or single precision."""

from dataclasses import dataclass

from cutline.core.errors import CutlineError

_DECIMAL = "'^ *[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)? *$'"


@dataclass(frozen=True)
class SqlDialect:
    """Its expressions are templates, with `{0}` for the quoted column."""

    title: str
    quote: str
    number: str
    """The value as a double."""
    is_number: str
    """Whether it is finite, or text that spells such a number. NaN and text sort above numbers."""
    is_single: str | None
    """Whether it is stored in single precision, where 0.7 is 0.699999988."""
    double: str = "{0}"
    """A literal without an exponent, as a double."""
    trims_names: bool = False
    as_written: str = "{0}"
    """The value as a double, by way of its text, so that a single-precision 0.7 is 0.7."""
    as_text: str = "CAST({0} AS text)"
    escapes: bool = False
    """Whether a backslash in a string must be doubled."""

    def text(self, text: str) -> str:
        text = text.replace("\\", "\\\\") if self.escapes else text
        return "'" + text.replace("'", "''") + "'"

    def quoted(self, name: str) -> str:
        name = name.rstrip() if self.trims_names else name
        return self.quote + name.replace(self.quote, 2 * self.quote) + self.quote

    def literal(self, value: float) -> str:
        return text if "e" in (text := repr(value)) else self.double.format(text)


def _like_mysql(title: str) -> SqlDialect:
    # It has no function for a type, but a FLOAT does not survive being written with six digits.
    is_single = "CONCAT({0}) + 0e0 <> {0} + 0e0"
    return SqlDialect(
        title,
        "`",
        "{0} + 0e0",
        f"{{0}} REGEXP {_DECIMAL}",
        is_single,
        "{0}e0",
        True,
        "CONCAT({0}) + 0e0",
        "CONCAT({0})",
        True,
    )


STANDARD = SqlDialect("standard SQL", '"', "{0}", "", None, as_text="CAST({0} AS varchar(255))")
DIALECTS = {
    # In double quotes, SQLite takes an unknown name for text, and selects everyone.
    "sqlite": SqlDialect(
        "SQLite",
        "`",
        "CAST({0} AS REAL)",
        "CAST({0} AS REAL) = {0} AND abs({0}) < 9e999",
        None,
        as_written="CAST({0} AS REAL)",
    ),
    "duckdb": SqlDialect(
        "DuckDB",
        '"',
        "TRY_CAST({0} AS DOUBLE)",
        "isfinite(TRY_CAST({0} AS DOUBLE))",
        "typeof({0}) = 'FLOAT'",
        "{0}e0",
        as_written="COALESCE(TRY_CAST(CAST({0} AS text) AS DOUBLE), TRY_CAST({0} AS DOUBLE))",
    ),
    "postgresql": SqlDialect(
        "PostgreSQL",
        '"',
        "CAST({0} AS double precision)",
        f"CAST({{0}} AS text) ~ {_DECIMAL}",
        "pg_typeof({0}) = CAST('real' AS regtype)",
        as_written="CAST(CAST({0} AS text) AS double precision)",
    ),
    "mysql": _like_mysql("MySQL"),
    "mariadb": _like_mysql("MariaDB"),
}


def dialect_named(name: str) -> SqlDialect:
    key = str(name).lower()
    if found := DIALECTS.get("postgresql" if key == "postgres" else key):
        return found
    raise CutlineError(
        f"Cutline writes no SQL for “{name}”.",
        "Give {dialect} one of {names}, or omit it for standard SQL.",
        names=", ".join(DIALECTS),
    )
