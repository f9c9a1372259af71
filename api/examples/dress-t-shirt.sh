#!/usr/bin/env bash
# Sews a T-shirt from a flat DXF pattern, places its panels on the mannequin, and drapes it.
# Needs curl and jq.
#
# usage: dress-t-shirt.sh [URL [FILE [SPACING]]]
#   URL      a running daemon (default: http://127.0.0.1:8080)
#   FILE     where to save the shirt; its ending picks the format (default: t-shirt.glb).
#            A GLB is one smooth mesh in metres; any other file is in centimetres
#   SPACING  the triangles' edge length in centimetres (default: 2)
set -euo pipefail

url=${1:-http://127.0.0.1:8080}
file=${2:-t-shirt.glb}
spacing=${3:-2}
examples=$(dirname "$0")

# shellcheck source=api/examples/api.sh
source "$examples/api.sh"

# list NAME PANEL FROM TO: the panel's border between two of its marks, such as 'corners[0]'.
list() {
    local mesh
    mesh=$(jq -r --arg panel "$2" '.session.panels[$panel].mesh' <<<"$imported")
    api GET "meshes/$mesh" |
        jq --arg panel "$2" "{\$panel, from: {vertex: .marks.$3}, to: {vertex: .marks.$4}}" |
        api PUT "$session/lists/$1" -d @- >/dev/null
}

# seam NAME PANEL FROM TO PANEL FROM TO: sews two borders so that their notches meet.
seam() {
    list "$1_a" "${@:2:3}"
    list "$1_b" "${@:5:3}"
    api PUT "$session/seams/$1" -d '{"a":"'"$1"'_a", "b":"'"$1"'_b", "flip":"auto", "notches":"marks"}' |
        jq -r '.warnings[] | "warning: \(.detail)"'
}

# place PANEL ORIGIN DIRECTION: sets the panel before the spot where a ray meets the body.
place() {
    api PUT "$session/panels/$1" >/dev/null \
        -d '{"on_body": {"ray": {"origin":['"$2"'], "direction":['"$3"']}}}'
}

# 1. Import the pattern. Its panels lie side by side, and the second sleeve is mirrored.
session=sessions/$(api POST sessions -d '{}' | jq -r .id)
imported=$(api POST "$session/import?spacing=$spacing" --data-binary "@$examples/t-shirt.dxf")

# 2. Sew it. The corners of the front and the back run anticlockwise from the hem's right end, so
#    the front starts on the wearer's left, and the back on the right.
seam left_side FRONT 'corners[0]' 'corners[1]' BACK 'corners[6]' 'corners[7]'
seam right_side FRONT 'corners[6]' 'corners[7]' BACK 'corners[0]' 'corners[1]'
seam left_shoulder FRONT 'corners[2]' 'corners[3]' BACK 'corners[4]' 'corners[5]'
seam right_shoulder FRONT 'corners[4]' 'corners[5]' BACK 'corners[2]' 'corners[3]'

# sleeve SIDE PANEL FRONT BACK: the last two are the corners at which the armhole's halves start.
# A sleeve's second notch is the top of its cap.
sleeve() {
    seam "$1_underarm" "$2" 'corners[1]' 'corners[2]' "$2" 'corners[3]' 'corners[0]'
    seam "$1_front_cap" "$2" 'corners[2]' 'notches[1]' FRONT "corners[$3]" "corners[$3 + 1]"
    seam "$1_back_cap" "$2" 'notches[1]' 'corners[3]' BACK "corners[$4]" "corners[$4 + 1]"
}
sleeve left 'SLEEVE 2' 1 5
sleeve right SLEEVE 5 1

# 3. Point at the body, where the middle of each panel belongs. It faces +z, and its left is +x.
body=$(api POST meshes --data-binary "@$examples/mannequin.glb" | jq -r .id)
api PUT "$session/body" -d '{"mesh":"'"$body"'"}' >/dev/null
place FRONT 0,116,100 0,0,-1
place BACK 0,116,-100 0,0,1
place SLEEVE%202 30,200,-2 0,-1,0
place SLEEVE -30,200,-2 0,-1,0

# 4. Drape, and download. Four openings are left: the neck, the hem and two cuffs.
draped=$(api POST "$session/drape")
shirt=$(jq -r .mesh.id <<<"$draped")
options=format=${file##*.}
[[ $file != *.glb ]] || options+='&normals=true&scale=0.01&parts=false'
curl -sS --fail -o "$file" "$url/v1/meshes/$shirt/export?$options"
jq -r '(.warnings[] | "warning: \(.detail)"), "report: \(.report)"' <<<"$draped"
echo "mesh: $shirt"
echo "session: ${session#sessions/}"
