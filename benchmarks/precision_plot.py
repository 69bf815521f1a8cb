"""Predicted against observed precision, as SVG."""

from scipy.stats import binomtest

SIDE, LEFT, TOP = 360, 60, 20
COLOURS = ("#17695a", "#b25d00")


def draw(bands_by_name: dict[str, list]) -> str:
    """Each band has a bar for the 95% interval of its observed precision."""
    parts = ['<rect width="100%" height="100%" fill="#fff"/>']
    for tick in (0, 0.2, 0.4, 0.6, 0.8, 1):
        x, y = _at(tick, tick)
        parts += [
            _line("#e3e6e9", (tick, 0), (tick, 1)),
            _line("#e3e6e9", (0, tick), (1, tick)),
            f'<text x="{x}" y="{TOP + SIDE + 18}">{tick}</text>',
            f'<text x="{LEFT - 16}" y="{y + 4}">{tick}</text>',
        ]
    parts += [
        _line("#8b949c", (0, 0), (1, 1)),
        f'<text x="{LEFT + SIDE / 2}" y="{TOP + SIDE + 40}">probability given</text>',
        f'<text transform="translate(20 {TOP + SIDE / 2}) rotate(-90)">share that are right</text>',
    ]
    for row, ((name, bands), colour) in enumerate(zip(bands_by_name.items(), COLOURS, strict=True)):
        parts.append(_line(colour, *((band.predicted, band.observed) for band in bands)))
        for band in bands:
            right = round(band.observed * band.assigned)
            low, high = binomtest(right, band.assigned).proportion_ci(method="wilson")
            x, y = _at(band.predicted, band.observed)
            parts.append(_line(colour, (band.predicted, low), (band.predicted, high)))
            parts.append(f'<circle cx="{x}" cy="{y}" r="3.5" fill="{colour}"/>')
        parts.append(
            f'<text x="{LEFT + 45}" y="{TOP + 24 + 20 * row}" fill="{colour}">{name}/</text>'
        )
    size = f'width="{LEFT + SIDE + 20}" height="{TOP + SIDE + 52}"'
    style = 'font-family="sans-serif" font-size="13" text-anchor="middle"'
    return "\n".join(
        [f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>', *parts, "</svg>\n"]
    )


def _at(predicted: float, observed: float) -> tuple[float, float]:
    return round(LEFT + SIDE * predicted, 1), round(TOP + SIDE * (1 - observed), 1)


def _line(colour: str, *points: tuple[float, float]) -> str:
    places = " ".join("{},{}".format(*_at(*point)) for point in points)
    return f'<polyline points="{places}" fill="none" stroke="{colour}"/>'
