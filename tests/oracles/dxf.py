"""Has ezdxf write random drawings and read them back, and compares that with Selvage's reading.

usage: dxf.py PRINT_DXF
"""
import cmath
import json
import math
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import ezdxf
from ezdxf import recover
from ezdxf.disassemble import recursive_decompose
from ezdxf.math import Matrix44, bulge_to_arc
from ezdxf.path import make_path

EXAMPLES = Path(__file__).parents[2] / "api/examples"
SEEDS = 12
RADIUS = 100
TOLERANCE = 0.1
NAMES = [("cp1252", "Ärmel"), ("gbk", "前片"), ("cp1251", "Рукав"), ("cp1252", "袖 é")]


def xy(point):
    return point.real, point.imag


def star(rng, count=7):
    return [cmath.rect(RADIUS * rng.uniform(0.7, 1), math.tau * i / count) for i in range(count)]


def bulged(rng):
    return [(*xy(point), rng.choice([0, rng.uniform(-0.3, 0.6)])) for point in star(rng)]


def light_polyline(block, rng):
    block.add_lwpolyline(bulged(rng), format="xyb", close=True)


def heavy_polyline(block, rng):
    block.add_polyline2d(bulged(rng), format="xyb", close=True)


def loose_lines_and_arcs(block, rng):
    points = star(rng, 9)
    sides = [rng.sample([xy(a), xy(b)], 2) for a, b in zip(points, points[1:] + points)]
    for a, b in rng.sample(sides, len(sides)):
        if rng.random() < 0.5:
            block.add_line(a, b)
        else:
            centre, start, end, radius = bulge_to_arc(a, b, rng.uniform(0.05, 0.3))
            block.add_arc(centre, radius, math.degrees(start), math.degrees(end))


def circle(block, rng):
    block.add_circle((5, 9), rng.uniform(20, 80))


def cut_ellipse(block, rng):
    start = rng.uniform(0, 6)
    arc = block.add_ellipse((3, 4), xy(star(rng)[1]), 0.6, start, start + rng.uniform(2, 5))
    block.add_line(arc.start_point, arc.end_point)


def rational_spline(block, rng):
    points = [xy(point) for point in star(rng)]
    block.add_rational_spline(points, [rng.uniform(0.5, 2) for _ in points], rng.randint(2, 5))
    block.add_line(points[0], points[-1])


def periodic_spline(block, rng):
    block.add_spline().set_closed([(*xy(point), 0) for point in star(rng)])


def fitted_spline(block, rng):
    points = [xy(point) for point in star(rng)]
    spline = block.add_spline(points)
    spline.dxf.start_tangent, spline.dxf.end_tangent = (0, 1, 0), (0.8, 0.6, 0)
    block.add_line(points[0], points[-1])


SHAPES = [light_polyline, heavy_polyline, loose_lines_and_arcs, circle, cut_ellipse,
          rational_spline, periodic_spline, fitted_spline]


def random_insert(rng, stretch):
    scale = rng.uniform(0.7, 1.2)
    return {"xscale": scale * rng.choice([1, -1]), "yscale": scale * stretch,
            "rotation": rng.uniform(0, 360), "extrusion": (0, 0, rng.choice([1, -1]))}


def add_shape(document, shape, rng, name, x):
    """Only the inner insert stretches, because ezdxf cannot express a sheared one."""
    inner = document.blocks.new(shape.__name__, base_point=(rng.uniform(-9, 9), 7))
    shape(inner, rng)
    for entity in inner:
        entity.dxf.layer = name
    if rng.random() < 0.5:
        for entity in inner:
            entity.transform(Matrix44.scale(-1, 1, 1))
    outer = document.blocks.new(f"outer {shape.__name__}", base_point=(3, -2))
    outer.add_blockref(inner.name, (10, 20), random_insert(rng, rng.choice([1, 1.3])))
    document.modelspace().add_blockref(outer.name, (x, 0), random_insert(rng, 1))


def flatten(entity):
    if entity.dxftype() == "SPLINE":
        points = entity.construction_tool().approximate(300)
    else:
        points = make_path(entity, segments=8).flattening(0.005)
    return [complex(point.x, point.y) for point in points]


def distance(point, edges):
    def to_edge(a, b):
        share = ((point - a) / (b - a)).real if a != b else 0
        return abs(a + min(max(share, 0), 1) * (b - a) - point)
    return min(to_edge(a, b) for a, b in edges)


def assert_same_outline(piece, lines, label):
    ring = [complex(*point) for point in piece["outline"]]
    ours = list(zip(ring, ring[1:] + ring))
    theirs = [edge for line in lines for edge in zip(line, line[1:])]
    for edges, others in ((ours, theirs), (theirs, ours)):
        error = max(distance((a + b) / 2, others) for a, b in edges[::len(edges) // 25 + 1])
        assert error < TOLERANCE, f"{label}: the outlines are {error} apart"
    lengths = [sum(abs(b - a) for a, b in edges) for edges in (ours, theirs)]
    assert math.isclose(*lengths, rel_tol=5e-4), f"{label}: the lengths are {lengths}"


def read(path, *arguments):
    return json.loads(subprocess.check_output([sys.argv[1], *arguments], input=path.read_bytes()))


def check_plain_drawing(seed, path):
    rng = random.Random(seed)
    document = ezdxf.new(["R2000", "R2004", "R2018"][seed % 3])
    document.encoding, name = NAMES[seed % len(NAMES)]
    document.units, metres = rng.choice([(1, 0.0254), (4, 0.001), (5, 0.01)])
    for i, shape in enumerate(SHAPES):
        add_shape(document, shape, rng, f"{name} {i}", 10 * RADIUS * (i + 1))
    document.saveas(path)
    drawing = read(path, "cut")
    assert (drawing["metres"], drawing["warnings"]) == (metres, 0)
    assert [piece["name"] for piece in drawing["pieces"]] == [
        f"{name} {i}" for i in range(len(SHAPES))], f"seed {seed}"
    model = recover.readfile(path)[0].modelspace()  # the loader that resolves \U+ escapes
    for piece, insert, shape in zip(drawing["pieces"], model, SHAPES):
        if shape is fitted_spline:
            # An insert moves the curve, where ezdxf would fit another through the moved points.
            for spline in insert.doc.blocks[shape.__name__].query("SPLINE"):
                spline.apply_construction_tool(spline.construction_tool())
        lines = [flatten(entity) for entity in recursive_decompose([insert])]
        assert_same_outline(piece, lines, f"seed {seed}, {shape.__name__}")


def check_t_shirt():
    path = EXAMPLES / "t-shirt.dxf"
    drafted = subprocess.check_output([sys.executable, EXAMPLES / "draft_t_shirt.py"])
    assert drafted == path.read_bytes(), "t-shirt.dxf is not what its script drafts"
    model = ezdxf.readfile(path).modelspace()
    inserts = {insert.dxf.name: insert for insert in model.query("INSERT")}
    for size in "SML":
        for line, layer in (("cut", "1"), ("sew", "14")):
            pieces = read(path, line, size)["pieces"]
            assert [piece["name"] for piece in pieces] == ["FRONT", "BACK", "SLEEVE"]
            for piece in pieces:
                entities = inserts[f"{piece['name']}_{size}"].virtual_entities()
                lines = [flatten(entity) for entity in entities
                         if (entity.dxftype(), entity.dxf.layer) == ("POLYLINE", layer)]
                assert_same_outline(piece, lines, f"{piece['name']} {size} {line}")


with tempfile.TemporaryDirectory() as folder:
    for seed in range(SEEDS):
        check_plain_drawing(seed, Path(folder) / "drawing.dxf")
check_t_shirt()
print(f"The DXF reader agrees with ezdxf on {SEEDS * len(SHAPES)} outlines and the T-shirt")
