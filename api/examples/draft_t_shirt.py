#!/usr/bin/env python3
"""Drafts a T-shirt in three sizes, as an AAMA DXF file in millimetres. With --json it writes
size M as a GarmentCode design, with its stitches, and placed round the sample mannequin.

    python3 api/examples/draft_t_shirt.py > api/examples/t-shirt.dxf
    python3 api/examples/draft_t_shirt.py --json > api/examples/t-shirt.json

Size M is for a chest of 96 cm and a height of 172 cm. The front and the back are halves on the
fold. Each half of the sleeve cap is as long as its armhole, and has the same notches: one in front
and two at the back. A notch at the top of the cap meets those at the shoulder seam.
"""
import sys
from typing import Iterator, NamedTuple

from garmentcode import Edge, Panel, Point, Stitch, design, mirrored

Line = list[Point]

SAMPLE_SIZE = "M"
GRADES = {"S": -1, "M": 0, "L": 1}
CHEST_EASE = 80
SEAM_ALLOWANCE = 10
HEM_ALLOWANCE = 25
FRONT_NOTCHES = [80]  # from the underarm
BACK_NOTCHES = [80, 95]
CURVE_STEPS = 20

CUT_LINE, TURN_POINTS, NOTCHES, FOLD, GRAIN, SEW_LINE = 1, 2, 4, 6, 7, 14


class Side(NamedTuple):
    points: Line
    allowance: float = SEAM_ALLOWANCE
    notches: tuple[float, ...] = ()  # lengths from the side's start


class Piece(NamedTuple):
    name: str
    quantity: str
    sides: list[Side]  # anticlockwise
    grain: Line
    fold: Line
    edges: list[Edge]  # the whole sew line, with its curves exact


def curve(a: Point, b: Point, c: Point, d: Point) -> Line:
    steps = [i / CURVE_STEPS for i in range(CURVE_STEPS + 1)]
    return [(1 - t)**3 * a + 3 * t * (1 - t) * ((1 - t) * b + t * c) + t**3 * d for t in steps]


def length(line: Line) -> float:
    return sum(abs(b - a) for a, b in zip(line, line[1:]))


def bodice(name: str, grade: int, neck_drop: float, scoop: float, notches: list[int]) -> Piece:
    """The origin is the middle of the hem. `scoop` is how far the armhole's curve is drawn in."""
    width = (960 + 80 * grade + CHEST_EASE) / 4
    height = 680 + 20 * grade
    underarm = complex(width, height - 255 - 12 * grade)
    shoulder = complex(215 + 12 * grade, height - 45 - 2 * grade)
    neck = complex(92 + 4 * grade, height)
    centre = complex(0, height - neck_drop)
    armhole = (underarm, complex(shoulder.real - scoop, underarm.imag),
               shoulder - complex(scoop, 110), shoulder)
    neckline = (neck, neck - complex(4, 0.6 * neck_drop), centre + 0.6 * neck.real, centre)
    sides = [Side([0, width], HEM_ALLOWANCE), Side([width, underarm]),
             Side(curve(*armhole), notches=tuple(notches)), Side([shoulder, neck], notches=(0,)),
             Side(curve(*neckline)), Side([centre, 0], 0)]
    half: list[Edge] = [[width, underarm], armhole, [shoulder, neck], neckline]
    edges = [[-width, width], *half, *mirrored(half)]
    return Piece(name, "1", sides, [100 + 100j, 100 + 400j], [centre, 0], edges)


def half_cap(armhole: float, height: float, hollow: float) -> Edge:
    """From the underarm on the x axis to the top on the y axis, at the armhole's length."""
    low, high = 0.0, armhole
    for _ in range(50):
        width = (low + high) / 2
        cap = (width, (1 - hollow) * width, complex(0.45 * width, height), height * 1j)
        low, high = (width, high) if length(curve(*cap)) < armhole else (low, width)
    return cap


def sleeve(grade: int, front_armhole: float, back_armhole: float) -> Piece:
    """The front is on the right."""
    cap_height = 125 + 6 * grade
    cap = [half_cap(front_armhole, cap_height, 0.5),
           *mirrored([half_cap(back_armhole, cap_height, 0.4)])]
    front, back = (curve(*half) for half in cap)
    drop = 215 + 10 * grade - cap_height
    front_hem, back_hem = front[0] - complex(20, drop), back[-1] + complex(20, -drop)
    whole = front_armhole + back_armhole
    notches = (*FRONT_NOTCHES, front_armhole, *(whole - notch for notch in BACK_NOTCHES))
    sides = [Side([back_hem, front_hem], HEM_ALLOWANCE), Side([front_hem, front[0]]),
             Side(front + back[1:], notches=notches), Side([back[-1], back_hem])]
    edges = [sides[0].points, sides[1].points, *cap, sides[3].points]
    return Piece("SLEEVE", "1,1", sides, [-60j, 90j], [], edges)


def draft(grade: int) -> list[Piece]:
    front = bodice("FRONT", grade, 100 + 4 * grade, 28, FRONT_NOTCHES)
    back = bodice("BACK", grade, 25, 16, BACK_NOTCHES)
    armholes = [length(piece.sides[2].points) for piece in (front, back)]
    return [front, back, sleeve(grade, *armholes)]


def outward(a: Point, b: Point) -> Point:
    return (b - a) / abs(b - a) * -1j


def cut_line(sides: list[Side]) -> Line:
    """Has one point for each of the sew line: where its two edges meet, once moved outwards."""
    edges = [(a, outward(a, b), side.allowance)
             for side in sides for a, b in zip(side.points, side.points[1:])]
    points = []
    for (_, m, before), (at, n, after) in zip(edges[-1:] + edges, edges):
        sine = (m.conjugate() * n).imag
        is_straight = abs(sine) < 1e-9
        points.append(at + (after * n if is_straight else 1j * (after * m - before * n) / sine))
    return points


def notch_on_cut_line(side: Side, along: float) -> Point:
    for a, b in zip(side.points, side.points[1:]):
        if along <= abs(b - a):
            return a + (b - a) * along / abs(b - a) + side.allowance * outward(a, b)
        along -= abs(b - a)
    raise ValueError("the notch lies beyond its side")


def record(kind: str, layer: int, *points: Point, more: tuple[object, ...] = ()) -> str:
    lines: list[object] = [0, kind, 8, layer]
    for i, point in enumerate(points):
        x, y = (f"{round(value, 2) + 0.0:.2f}" for value in (point.real, point.imag))
        lines += [10 + i, x, 20 + i, y]
    return "".join(f"{line}\n" for line in (*lines, *more))


def texts(at: Point, *contents: str) -> Iterator[str]:
    for i, content in enumerate(contents):
        yield record("TEXT", CUT_LINE, at - 12j * i, more=(40, 8, 1, content))


def outline(layer: int, points: Line, corners: list[int]) -> Iterator[str]:
    yield record("POLYLINE", layer, more=(66, 1, 70, 1))
    yield from (record("VERTEX", layer, point) for point in points)
    yield record("SEQEND", layer)
    yield from (record("POINT", TURN_POINTS, points[corner]) for corner in corners)


def block(piece: Piece, size: str) -> Iterator[str]:
    yield record("BLOCK", 0, 0, more=(2, f"{piece.name}_{size}", 70, 0))
    yield from texts(20 + 60j, f"Piece Name: {piece.name}", f"Size: {size}",
                     f"Quantity: {piece.quantity}")
    sew_line = [point for side in piece.sides for point in side.points[:-1]]
    corners = [sew_line.index(side.points[0]) for side in piece.sides]
    yield from outline(CUT_LINE, cut_line(piece.sides), corners)
    yield from outline(SEW_LINE, sew_line, corners)
    for side in piece.sides:
        for along in side.notches:
            yield record("POINT", NOTCHES, notch_on_cut_line(side, along))
    yield record("LINE", GRAIN, *piece.grain)
    if piece.fold:
        yield record("LINE", FOLD, *piece.fold)
    yield record("ENDBLK", 0)


def style() -> Iterator[str]:
    drafts = {size: draft(grade) for size, grade in GRADES.items()}
    yield "0\nSECTION\n2\nBLOCKS\n"
    for size, pieces in drafts.items():
        for piece in pieces:
            yield from block(piece, size)
    yield "0\nENDSEC\n0\nSECTION\n2\nENTITIES\n"
    for size, pieces in drafts.items():
        for piece, at in zip(pieces, (0, 400, 1000 + 400j)):
            yield record("INSERT", CUT_LINE, at, more=(2, f"{piece.name}_{size}"))
    yield from texts(-60j, "Style Name: T-shirt", f"Sample Size: {SAMPLE_SIZE}", "Units: METRIC")
    yield "0\nENDSEC\n0\nEOF\n"


def placed_design() -> str:
    """The wearer's left is +x. Each sleeve lies flat above its arm."""
    front, back, right = (piece.edges for piece in draft(GRADES[SAMPLE_SIZE]))
    panels = {"front": Panel(front, (0, 800, 180)),
              "back": Panel(back, (0, 800, -180), (0, 180, 0)),
              "left_sleeve": Panel(mirrored(right), (330, 1370, -20), (0, 90, 45)),
              "right_sleeve": Panel(right, (-330, 1370, -20), (0, -90, -45))}
    stitches: list[Stitch] = [
        *(("front", edge, "back", 9 - edge) for edge in (1, 3, 6, 8)),
        ("left_sleeve", 0, "left_sleeve", 3), ("right_sleeve", 1, "right_sleeve", 4),
        ("left_sleeve", 2, "front", 2), ("left_sleeve", 1, "back", 7),
        ("right_sleeve", 2, "front", 7), ("right_sleeve", 3, "back", 2)]
    return design(panels, stitches) + "\n"


if __name__ == "__main__":
    print(placed_design() if sys.argv[1:] == ["--json"] else "".join(style()), end="")
