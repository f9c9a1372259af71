"""Comparisons, and their Markdown."""

from dataclasses import dataclass
from statistics import median
from typing import Callable, Optional, Sequence

HEADER = (
    "| work | mesh | figure | beside | its figure | ratio (range) | target | |\n"
    "| --- | --- | --: | --- | --: | --: | --- | --- |"
)


@dataclass
class Target:
    text: str
    is_met: Callable[[float, float], bool]  # Given our figure and the ratio.


def ratio_at_least(least: float) -> Target:
    return Target(f"≥ {least:g}×", lambda _, ratio: ratio >= least)


def ratio_at_most(most: float) -> Target:
    return Target(f"≤ {most:g}×", lambda _, ratio: ratio <= most)


def figure_at_most(most: float) -> Target:
    return Target(f"≤ {most:g}", lambda figure, _: figure <= most)


@dataclass
class Comparison:
    work: str
    ours: Sequence[float]  # A sample from each round.
    peer: str
    theirs: Sequence[float]
    unit: str
    target: Optional[Target] = None
    is_time: bool = False  # The ratio is then how many times faster we are.
    judged_sizes: Sequence[int] = (1_000_000,)  # The target holds for meshes of these sizes.
    own_mesh: str = ""  # For work that does not use the case's mesh, and is always judged.

    def ratios(self) -> list[float]:
        pairs = zip(self.theirs, self.ours) if self.is_time else zip(self.ours, self.theirs)
        return [above / below for above, below in pairs if below > 0]


def format_figure(samples: Sequence[float], unit: str) -> str:
    figure = median(samples)
    return f"{figure:,.0f} {unit}" if figure >= 100 else f"{figure:.3g} {unit}"


def format_ratios(ratios: Sequence[float]) -> str:
    if len(ratios) < 2:
        return "".join(f"{ratio:.2f}×" for ratio in ratios)
    return f"{median(ratios):.2f}× ({min(ratios):.2f}–{max(ratios):.2f})"


def format_line(comparison: Comparison, mesh: str, size: int) -> str:
    ratios = comparison.ratios()
    verdict = ["", ""]
    if comparison.target and (comparison.own_mesh or size in comparison.judged_sizes):
        is_met = comparison.target.is_met(median(comparison.ours), median(ratios or [0]))
        verdict = [comparison.target.text, "met" if is_met else "**missed**"]
    cells = [
        comparison.work,
        comparison.own_mesh or mesh,
        format_figure(comparison.ours, comparison.unit),
        comparison.peer,
        format_figure(comparison.theirs, comparison.unit),
        format_ratios(ratios),
        *verdict,
    ]
    return f"| {' | '.join(cells)} |"


def format_absence(row: str, mesh: str, reason: str) -> str:
    return f"| {row} | {mesh} | | | | | | {' '.join(reason.replace('|', '/').split())} |"
