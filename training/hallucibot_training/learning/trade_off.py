"""The trade-off between flagging and wrong answers, as an SVG picture."""

from collections.abc import Iterator, Sequence

from hallucibot_training.learning.thresholds import Point

WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM = 720, 440, 60, 64, 690, 385
_LINES = (
    ("flagged", "Requests flagged", "#2563eb", ""),
    ("wrong", "Wrong among those passed", "#dc2626", ""),
    ("bound", "Its upper bound", "#dc2626", "5 4"),
)


def picture(points: Sequence[Point], chosen: float | None) -> str:
    size = f'width="{WIDTH}" height="{HEIGHT}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} ',
            'font-family="sans-serif" font-size="12">',
            f'<rect {size} fill="white"/>',
            _text(LEFT, 24, "What a threshold on risk costs and buys", more='font-size="16"'),
            _text(
                (LEFT + RIGHT) / 2, HEIGHT - 14, "Threshold: flagged from this risk up", "middle"
            ),
            *_grid(),
            *_curves(points),
            *(() if chosen is None else _marker(min(chosen, 1))),
            "</svg>\n",
        ]
    )


def _x(value: float) -> float:
    return round(LEFT + value * (RIGHT - LEFT), 1)


def _y(value: float) -> float:
    return round(BOTTOM - value * (BOTTOM - TOP), 1)


def _text(x: float, y: float, text: str, anchor: str = "start", more: str = "") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" {more}>{text}</text>'


def _grid() -> Iterator[str]:
    for value in (n / 10 for n in range(11)):
        yield f'<path d="M{LEFT} {_y(value)}H{RIGHT}" stroke="#e5e7eb"/>'
        yield _text(LEFT - 8, _y(value) + 4, f"{value:.0%}", "end")
        yield _text(_x(value), BOTTOM + 18, f"{value:g}", "middle")


def _curves(points: Sequence[Point]) -> Iterator[str]:
    for place, (name, title, colour, dashes) in enumerate(_LINES):
        known = [(p.threshold, value) for p in points if (value := getattr(p, name)) is not None]
        if known:
            style = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
            path, left = " ".join(f"{_x(x)},{_y(y)}" for x, y in known), LEFT + 215 * place
            yield f'<polyline points="{path}" {style}/><path d="M{left} 44h22" {style}/>'
            yield _text(left + 28, 48, title)


def _marker(threshold: float) -> Iterator[str]:
    yield f'<path d="M{_x(threshold)} {TOP}V{BOTTOM}" stroke="#111827" stroke-dasharray="2 3"/>'
    side, anchor = (-6, "end") if threshold > 0.8 else (6, "start")
    yield _text(_x(threshold) + side, TOP + 16, f"proposed: {threshold:g}", anchor)
