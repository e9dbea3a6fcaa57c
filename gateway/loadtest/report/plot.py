"""Small SVG plots, with no library and no script."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Literal

WIDTH, HEIGHT = 520, 280
LEFT, RIGHT, TOP, BOTTOM = 56, 24, 52, 42
BLUE, ORANGE, GREEN, RED, GREY = "#2f7ed8", "#e08a1e", "#2ca06b", "#d9434e", "#808892"
MOST_POINTS = 3000

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Series:
    label: str
    points: Sequence[Point]
    colour: str = BLUE
    mark: Literal["dots", "line", "both", "crosses"] = "line"


def plot(title: str, x_label: str, y_label: str, series: Sequence[Series]) -> str:
    """Both axes start at zero. Crosses stand for what never came, and sit at the top."""
    series = [each for each in series if each.points]
    x_ticks = _ticks(max((x for each in series for x, _ in each.points), default=1))
    y_ticks = _ticks(max((y for each in series for _, y in each.points), default=1))
    right, bottom = WIDTH - RIGHT, HEIGHT - BOTTOM

    def place(x: float, y: float) -> Point:
        across, up = x / x_ticks[-1] * (right - LEFT), y / y_ticks[-1] * (bottom - TOP)
        return round(LEFT + across, 1), round(bottom - up, 1)

    parts = [_text(LEFT, 16, title, 'font-size="14" font-weight="600"')]
    for tick in y_ticks:
        _, y = place(0, tick)
        parts.append(f'<path d="M{LEFT} {y}H{right}" stroke="{GREY}" stroke-opacity=".25"/>')
        parts.append(_text(LEFT - 6, y + 4, f"{tick:,g}", 'text-anchor="end"'))
    centred = 'text-anchor="middle"'
    parts += [_text(place(tick, 0)[0], bottom + 16, f"{tick:,g}", centred) for tick in x_ticks]
    parts.append(_text((LEFT + right) / 2, HEIGHT - 6, x_label, centred))
    parts.append(_text(-(TOP + bottom) / 2, 12, y_label, f'{centred} transform="rotate(-90)"'))
    legend_x = float(LEFT)
    for each in series:
        points = each.points[:: math.ceil(len(each.points) / MOST_POINTS)]
        parts.append(_marks(each, [place(x, y) for x, y in points]))
        parts.append(f'<circle cx="{legend_x + 4}" cy="32" r="4" fill="{each.colour}"/>')
        parts.append(_text(legend_x + 12, 36, each.label))
        legend_x += 28 + 6.2 * len(each.label)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" '
        f'font-family="system-ui, sans-serif" font-size="11" fill="{GREY}">'
        f"<title>{escape(title)}</title>{''.join(parts)}</svg>"
    )


def _marks(series: Series, points: list[Point]) -> str:
    pen = f'fill="none" stroke="{series.colour}" stroke-linecap="round" stroke-linejoin="round"'
    if series.mark == "crosses":
        crosses = "".join(f"M{x - 3:.1f} {TOP - 3}l6 6m0 -6l-6 6" for x, _ in points)
        return f'<path d="{crosses}" {pen} stroke-width="1.5"/>'
    line = f'<path d="M{"L".join(f"{x} {y}" for x, y in points)}" {pen} stroke-width="2"/>'
    dots = f'<path d="{"".join(f"M{x} {y}h0" for x, y in points)}" {pen} stroke-width="5"/>'
    return {"line": line, "dots": dots, "both": line + dots}[series.mark]


def _text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {attributes}>{escape(text)}</text>'


def _ticks(largest: float) -> list[float]:
    largest = largest or 1
    unit = 10.0 ** math.floor(math.log10(largest / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor * 5 >= largest)
    return [round(step * index, 9) for index in range(math.ceil(largest / step) + 1)]
