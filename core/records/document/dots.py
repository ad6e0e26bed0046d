"""The picture of page one: the people under an action as dots, those with the outcome first."""

from cutline.core.report.overview.effects import Card
from cutline.core.report.render.palette import LIGHT

ACROSS = 64
PITCH = 10


def as_svg(card: Card, each: int) -> str:
    """A dot is `each` people, and no part with anyone in it has none. Dots are round dashes."""
    lines, drawn = [], 0
    for part in card.parts:
        stop = drawn + max(round(part.people / each), min(part.people, 1))
        while drawn < stop:
            row, column = divmod(drawn, ACROSS)
            run = min(stop - drawn, ACROSS - column)
            x, y, length = (column + 0.5) * PITCH, (row + 0.5) * PITCH, (run - 0.5) * PITCH
            lines.append(f'<path d="M{x} {y}h{length}" stroke="{LIGHT[part.outcome]}"/>')
            drawn += run
    height = max(-(-drawn // ACROSS), 1) * PITCH
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {ACROSS * PITCH} {height}" '
        f'aria-hidden="true"><g stroke-width="{0.76 * PITCH}" stroke-linecap="round" '
        f'stroke-dasharray="0.01 {PITCH - 0.01}">{"".join(lines)}</g></svg>'
    )
