"""One self-contained page for the person who signs a re-index off."""

import math
import re
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from meshdex.files.outputs import replacing
from meshdex.reindex.findings import BINS, Findings
from meshdex.text.terms import locate
from meshdex_client.results import IndexInfo, Match, ReindexSummary

_PLOT_WIDTH, _PLOT_HEIGHT = 400, 80


def write_report(
    path: Path, findings: Sequence[Findings], info: IndexInfo, summary: ReindexSummary
) -> None:
    environment = Environment(
        loader=PackageLoader("meshdex.reindex", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["number"] = "{:,}".format
    page = environment.get_template("report.html").stream(
        findings=sorted(findings, key=lambda f: (-f.outcome.assigned, f.descriptor.name)),
        summary=summary,
        info=info,
        date=datetime.now(UTC).date().isoformat(),
        outline=_outline,
        highlight=_highlight,
        is_pmid=re.compile(r"[1-9][0-9]{0,8}").fullmatch,
        width=_PLOT_WIDTH,
        height=_PLOT_HEIGHT,
    )
    with replacing(path) as stream:
        page.dump(stream, encoding="utf-8")


def _outline(found: Findings, *, passed: bool) -> str:
    """The SVG path of the bars on one side of the cut, on a logarithmic scale."""
    top = math.log1p(max(*found.histogram, 1))
    step = _PLOT_WIDTH // BINS
    return "".join(
        f"M{number * step} {_PLOT_HEIGHT}v-{_PLOT_HEIGHT * math.log1p(count) / top:.0f}"
        f"h{step - 1}V{_PLOT_HEIGHT}z"
        for number, count in enumerate(found.histogram)
        if count and ((number + 0.5) / BINS >= found.outcome.threshold) == passed
    )


def _highlight(match: Match) -> tuple[str, str, str]:
    """The evidence sentence: before the term, the term, and after it."""
    start, end = (match.term and locate(match.term, match.sentence)) or (0, 0)
    return match.sentence[:start], match.sentence[start:end], match.sentence[end:]
