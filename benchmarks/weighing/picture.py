"""Draw the README's picture from the live benchmark's figures.

Usage: python benchmarks/weighing/picture.py OUT/live.json docs/weighing.png
"""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure

ROWS = {
    "plain": "No guard",
    "cascade, random": "A random choice",
    "cascade, question": "By the question's risk",
    "cascade": "By auto",
    "threshold-65": "auto, with a laxer threshold",
    "defaults": "auto, never withholding",
}
COLOURS = {"wrong": "#c8442f", "right": "#2f7fa8", "unanswered": "#c9ced3"}
INK, GREY = "#1d2329", "#59636e"


def main(source: Path, out: Path) -> None:
    figures = json.loads(source.read_bytes())
    plain, ours = figures["plain"], figures["cascade"]
    asked = sum(plain[name] for name in ("wrong", "right", "declined"))
    figure = Figure(figsize=(10, 4.9), dpi=130)
    axes = figure.add_axes((0.235, 0.15, 0.66, 0.62))
    for place, key in enumerate(ROWS):
        row, left = figures[key], 0
        counts = row | {"unanswered": row["withheld"] + row["declined"]}
        for name, colour in COLOURS.items():
            axes.barh(place, counts[name], 0.72, left, color=colour, edgecolor="white")
            label = (
                f"{counts[name]} {name}" if counts[name] > asked / 5 or name != "unanswered" else ""
            )
            ink = INK if name == "unanswered" else "white"
            axes.text(left + 3, place, label, va="center", color=ink, size=11, weight="bold")
            left += counts[name]
        weight = "bold" if key == "cascade" else "normal"
        style = {"va": "center", "color": INK, "size": 11, "weight": weight}
        axes.text(-4, place, ROWS[key], ha="right", **style)
        axes.text(asked + 8, place, f"{row['tokens'] / plain['tokens']:.2f}\u00d7", **style)
    axes.text(asked + 8, -0.7, "Tokens", va="center", color=GREY, size=10)
    axes.set(xlim=(0, asked), ylim=(len(ROWS) - 0.5, -0.5))
    axes.axis("off")
    fewer, cost = 1 - ours["wrong"] / plain["wrong"], ours["tokens"] / plain["tokens"]
    title = f"{fewer:.0%} fewer wrong answers for {cost:.1f} times the tokens"
    title += f", with {ours['right'] / plain['right']:.0%} as many right ones"
    figure.text(0.02, 0.92, title, size=14, weight="bold", color=INK)
    told = f"What reached the user on {asked} trivia questions to a real LLM"
    figure.text(0.02, 0.855, told, size=11, color=GREY)
    method = (
        "SmolLM2-360M answers, under llama.cpp. Rows two to four each send a fifth of the "
        "questions to SmolLM2-1.7B, and withhold equally many.\nRows two and three choose before "
        "they ask, which saves tokens. The last row asks 30% again."
    )
    figure.text(0.02, 0.04, method, size=9, color=GREY, linespacing=1.5)
    figure.savefig(out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
