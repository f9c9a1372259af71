#!/usr/bin/env python3
"""Drafts a sleeveless dress with a flared skirt, placed round the sample mannequin.

    python3 api/examples/draft_dress.py > api/examples/dress.json

It is for a chest of 96 cm and a waist of 78 cm. Lengths are in millimetres.
"""
import cmath
import math

from garmentcode import Edge, Panel, Point, Stitch, design, mirrored

WAIST = 840
CHEST = 1020
BODICE_LENGTH = 410
SKIRT_LENGTH = 580
FLARE = math.radians(100)  # the angle of each of the skirt's two ring sectors
WAIST_LEVEL = 1075


def bodice(neck_drop: float, scoop: float) -> list[Edge]:
    """The origin is the middle of the waist. `scoop` is how far the armhole is drawn in."""
    waist = complex(WAIST / 4, 0)
    underarm = complex(CHEST / 4, BODICE_LENGTH - 225)
    shoulder = complex(165, BODICE_LENGTH - 28)
    neck = complex(100, BODICE_LENGTH)
    centre = complex(0, BODICE_LENGTH - neck_drop)
    half: list[Edge] = [
        [waist, underarm],
        [underarm, complex(shoulder.real - scoop, underarm.imag + 10),
         shoulder - complex(scoop, 90), shoulder],
        [shoulder, neck],
        [neck, neck - 0.6j * neck_drop, centre + 0.6 * neck.real, centre]]
    return [[-waist, waist], *half, *mirrored(half)]


def arc(centre: Point, start: Point, angle: float) -> Edge:
    end = centre + (start - centre) * cmath.rect(1, angle)
    handle = 4j / 3 * math.tan(angle / 4)
    return [start, start + handle * (start - centre), end - handle * (end - centre), end]


def skirt() -> list[Edge]:
    """The origin is halfway between the ends of the waist."""
    radius = WAIST / 2 / FLARE
    centre = 1j * radius * math.cos(FLARE / 2)
    outwards = cmath.rect(1, (FLARE - math.pi) / 2)
    waist = arc(centre, centre + radius * outwards, -FLARE)
    hem = arc(centre, centre - (radius + SKIRT_LENGTH) * outwards.conjugate(), FLARE)
    return [hem, [hem[-1], waist[0]], waist, [waist[-1], hem[0]]]


PANELS = {"front": Panel(bodice(130, 12), (0, WAIST_LEVEL, 180)),
          "back": Panel(bodice(60, 4), (0, WAIST_LEVEL, -180), (0, 180, 0)),
          "front_skirt": Panel(skirt(), (0, WAIST_LEVEL - 10, 180)),
          "back_skirt": Panel(skirt(), (0, WAIST_LEVEL - 10, -180), (0, 180, 0))}
STITCHES: list[Stitch] = [
    *(("front", edge, "back", 9 - edge) for edge in (1, 3, 6, 8)),
    *(("front_skirt", edge, "back_skirt", 4 - edge) for edge in (1, 3)),
    ("front", 0, "front_skirt", 2), ("back", 0, "back_skirt", 2)]

if __name__ == "__main__":
    print(design(PANELS, STITCHES))
