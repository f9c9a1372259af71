"""Writes a design as GarmentCode's JSON. Drafts are in millimetres, and the file in centimetres."""
import json
from typing import NamedTuple, Sequence

Point = complex
Edge = Sequence[Point]  # the two ends of a line, or the four points of a cubic Bézier curve
Stitch = tuple[str, int, str, int]  # two panels, each with an edge; a start meets an end


class Panel(NamedTuple):
    edges: list[Edge]  # anticlockwise, seen from outside the garment
    translation: tuple[float, float, float]
    degrees: tuple[float, float, float] = (0, 0, 0)


def mirrored(edges: Sequence[Edge]) -> list[Edge]:
    """Mirrors about the y axis, and reverses the order so that the outline stays anticlockwise."""
    return [[-point.conjugate() for point in reversed(edge)] for edge in reversed(edges)]


def centimetres(*lengths: float) -> list[float]:
    return [round(length / 10, 3) + 0.0 for length in lengths]


def edge_json(edge: Edge, start: int, end: int) -> dict[str, object]:
    controls = [(point - edge[0]) / (edge[-1] - edge[0]) for point in edge[1:-1]]
    params = [[round(point.real, 5) + 0.0, round(point.imag, 5) + 0.0] for point in controls]
    curvature = {"curvature": {"type": "cubic", "params": params}} if controls else {}
    return {"endpoints": [start, end], **curvature}


def panel_json(panel: Panel) -> dict[str, object]:
    count = len(panel.edges)
    return {"translation": centimetres(*panel.translation), "rotation": panel.degrees,
            "vertices": [centimetres(edge[0].real, edge[0].imag) for edge in panel.edges],
            "edges": [edge_json(edge, i, (i + 1) % count) for i, edge in enumerate(panel.edges)]}


def design(panels: dict[str, Panel], stitches: list[Stitch]) -> str:
    pattern = {"panels": {name: panel_json(panel) for name, panel in panels.items()},
               "stitches": [[{"panel": a, "edge": i}, {"panel": b, "edge": j}]
                            for a, i, b, j in stitches]}
    return json.dumps({"properties": {"units_in_meter": 100}, "pattern": pattern}, indent=2)
