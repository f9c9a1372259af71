"""Drapes sewn panels with Blender's cloth, and times the simulation alone.

usage: blender --background --factory-startup --python blender_drape.py -- SCENE RESULT

SCENE is JSON with `cloth` and `body`, in metres with y up. RESULT gets the cloth's last vertices.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import bpy

FRAMES = 60
FIRST_FRAME_WITH_GRAVITY = 25
QUALITY = 8
SEWING_FORCE = 15
DISTANCE = 0.002


def add_object(name: str, mesh: dict[str, Any]) -> Any:
    data = bpy.data.meshes.new(name)
    data.from_pydata(mesh["vertices"], mesh.get("stitches", []), mesh["triangles"])
    added = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(added)
    return added


def add_body(mesh: dict[str, Any]) -> None:
    body = add_object("body", mesh)
    body.modifiers.new("collision", "COLLISION")
    body.collision.thickness_outer = DISTANCE


def add_cloth(mesh: dict[str, Any]) -> Any:
    """An edge without a face is a sewing spring."""
    cloth = add_object("cloth", mesh)
    modifier = cloth.modifiers.new("cloth", "CLOTH")
    modifier.settings.quality = QUALITY
    modifier.settings.use_sewing_springs = True
    modifier.settings.sewing_force_max = SEWING_FORCE
    modifier.collision_settings.distance_min = DISTANCE
    modifier.collision_settings.use_self_collision = True
    modifier.collision_settings.self_distance_min = DISTANCE
    modifier.point_cache.frame_end = FRAMES
    return cloth


def delay_gravity(scene: Any) -> None:
    """By keyframes, since setting it between frames would discard the simulation."""
    for frame, pull in [(FIRST_FRAME_WITH_GRAVITY - 1, 0), (FIRST_FRAME_WITH_GRAVITY, -9.81)]:
        scene.gravity = (0, pull, 0)
        scene.keyframe_insert("gravity", frame=frame)


def main(scene_file: str, result_file: str) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    meshes = json.loads(Path(scene_file).read_text())
    scene = bpy.context.scene
    add_body(meshes["body"])
    cloth = add_cloth(meshes["cloth"])
    delay_gravity(scene)
    scene.frame_set(1)
    start = time.perf_counter()
    for frame in range(2, FRAMES + 1):
        scene.frame_set(frame)
    seconds = time.perf_counter() - start
    draped = cloth.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    vertices = [list(vertex.co) for vertex in draped.vertices]
    result = {"version": bpy.app.version_string, "seconds": seconds, "vertices": vertices}
    Path(result_file).write_text(json.dumps(result))


main(*sys.argv[-2:])
