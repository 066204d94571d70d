"""The report as one HTML file, with plots that need no other."""

import base64
import io
from collections.abc import Iterator, Mapping
from importlib import resources
from typing import Any

import matplotlib
from jinja2 import Environment, StrictUndefined
from matplotlib.axes import Axes
from matplotlib.figure import Figure

Report = Mapping[str, Any]


def plots(report: Report) -> dict[str, str]:
    # Names are users' text, in which a dollar sign must not start a formula.
    with matplotlib.rc_context({"text.parse_math": False, "font.size": 9, "svg.hashsalt": "0"}):
        drawn = {"reliability": _reliability, "caught": _caught, "datasets": _datasets}
        return {name: _as_url(draw(report)) for name, draw in drawn.items()}


def _styled(report: Report) -> Iterator[tuple[Mapping[str, Any], dict[str, Any]]]:
    """Flagging everything is one point, or a constant, and is left to the tables."""
    for number, model in enumerate(report["models"]):
        if not (model["baseline"] and model["name"] == "Flag everything"):
            weight = {"linestyle": "--", "linewidth": 1} if model["baseline"] else {"linewidth": 2}
            yield model, {"label": model["name"].lstrip("_"), "color": f"C{number}", **weight}


def _square(x: str, y: str, diagonal: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(5, 4.6), layout="constrained")
    axes = figure.add_subplot(xlim=(0, 1), ylim=(0, 1), xlabel=x, ylabel=y)
    axes.plot([0, 1], [0, 1], color="0.6", linewidth=1, linestyle=":", label=diagonal)
    axes.grid(alpha=0.25)
    return figure, axes


def _reliability(report: Report) -> Figure:
    figure, axes = _square("Predicted risk", "Share of answers that were wrong", "Perfect")
    for model, style in _styled(report):
        risks, wrong, _ = zip(*model["reliability"], strict=True)
        axes.plot(risks, wrong, marker="o", markersize=3, **style)
    axes.legend(loc="upper left")
    return figure


def _caught(report: Report) -> Figure:
    figure, axes = _square("Share of traffic flagged", "Share of wrong answers caught", "At random")
    for model, style in _styled(report):
        axes.plot(report["flagged"], model["caught"], **style)
    axes.legend(loc="lower right")
    return figure


def _datasets(report: Report) -> Figure:
    names = list(report["datasets"])[::-1]
    figure = Figure(figsize=(10, 1.4 + 0.24 * len(names)), layout="constrained")
    axes = figure.add_subplot(xlabel="AUROC within the dataset", ylim=(-1, len(names)))
    axes.axvline(0.5, color="0.6", linewidth=1, linestyle=":")
    for model, style in _styled(report):
        values = [model["auroc_by_dataset"][name] for name in names]
        marker = "x" if model["baseline"] else "o"
        style["linestyle"] = "none"
        axes.plot(values, range(len(names)), marker=marker, **style)
    labels = [f"{name} ({report['datasets'][name]['questions']:,})" for name in names]
    axes.set_yticks(range(len(names)), labels)
    axes.grid(alpha=0.25)
    figure.legend(loc="outside right upper")
    return figure


def _as_url(figure: Figure) -> str:
    figure.savefig(content := io.BytesIO(), format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(content.getvalue()).decode()}"


def as_html(report: Mapping[str, Any]) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters["score"] = lambda value: "-" if value is None else f"{value:.3f}"
    environment.filters["percent"] = lambda value: "-" if value is None else f"{value:.1%}"
    environment.filters["count"] = "{:,}".format
    template = resources.files(__package__).joinpath("page.html").read_text("utf-8")
    return environment.from_string(template).render(**report, plots=plots(report))
