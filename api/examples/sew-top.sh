#!/usr/bin/env bash
# Sews a sleeveless top from three flat panels, and downloads it. Needs curl and jq.
#
# usage: sew-top.sh [URL [FILE]]
#   URL    a running daemon (default: http://127.0.0.1:8080)
#   FILE   where to save the top; its ending picks the format (default: top.obj)
set -euo pipefail

url=${1:-http://127.0.0.1:8080}
file=${2:-top.obj}
pieces=$(dirname "$0")/top

# shellcheck source=api/examples/api.sh
source "$(dirname "$0")/api.sh"

# list NAME PANEL FROM TO: the panel's border between the places nearest to two "x,y" points.
list() {
    api PUT "$session/lists/$1" >/dev/null \
        -d '{"panel":"'"$2"'", "from":{"point":['"$3"',0]}, "to":{"point":['"$4"',0]}}'
}

# seam NAME JSON
seam() {
    api PUT "$session/seams/$1" -d "$2" | jq -r --arg name "$1" \
        '"\($name): \(.stitches | length) stitches", (.warnings[] | "  warning: \(.detail)")'
}

# 1. Upload the pattern pieces. The front is meshed more finely, so the borders do not match.
front=$(api POST meshes --data-binary "@$pieces/front.obj" | jq -r .id)
back=$(api POST meshes --data-binary "@$pieces/back.obj" | jq -r .id)

# 2. Place them around the wearer, whose left is +x. The back piece is used twice, facing -z:
#    once mirrored, and once turned round.
session=sessions/$(api POST sessions -d '{"panels": {
    "front":      {"mesh":"'"$front"'", "transform":{"position":[0,0,4]}},
    "left_back":  {"mesh":"'"$back"'",  "transform":{"position":[0,0,-4], "scale":[1,1,-1]}},
    "right_back": {"mesh":"'"$back"'",  "transform":{"position":[0,0,-4], "rotation":[0,1,0,0]}}
}}' | jq -r .id)

# 3. Mark the borders, each from the bottom up, and pair them.
# half SIDE SIGN: the wearer's left or right, whose x have that sign.
half() {
    local side=$1 sign=$2

    list "${side}_front_shoulder" front "${sign}17,57" "${sign}10,60"
    list "${side}_back_shoulder" "${side}_back" "${sign}17,55" "${sign}10,58"
    seam "${side}_shoulder" '{"a":"'"$side"'_front_shoulder", "b":"'"$side"'_back_shoulder"}'

    # One leg of the dart runs in to its tip, and the other out again: hence the flip.
    list "${side}_dart_in" front "${sign}24,30" "${sign}13,32"
    list "${side}_dart_out" front "${sign}13,32" "${sign}24,34"
    seam "${side}_dart" '{"a":"'"$side"'_dart_in", "b":"'"$side"'_dart_out", "flip":true}'

    # The dart cuts the front's side in two, so two lists meet the back's one.
    list "${side}_below_dart" front "${sign}25,2" "${sign}24,30"
    list "${side}_above_dart" front "${sign}24,34" "${sign}24,39"
    list "${side}_back_side" "${side}_back" "${sign}24,4" "${sign}23,37"
    seam "${side}_side" \
        '{"a":["'"$side"'_below_dart", "'"$side"'_above_dart"], "b":"'"$side"'_back_side"}'

    list "${side}_centre" "${side}_back" 0,2 0,53
}
half left ''
half right -
seam centre_back '{"a":"left_centre", "b":"right_centre"}'

# 4. Sew, and download. Four openings are left: the neck, the hem and two armholes.
sewn=$(api POST "$session/sew")
top=$(jq -r .mesh.id <<<"$sewn")
curl -sS --fail -o "$file" "$url/v1/meshes/$top/export?format=${file##*.}"
jq -r '.mesh | "sewn: \(.triangle_count) triangles, \(.topology.boundary_loops) openings"' <<<"$sewn"
echo "mesh: $top"
echo "session: ${session#sessions/}"
