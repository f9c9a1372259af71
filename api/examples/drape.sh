#!/usr/bin/env bash
# Dresses the sample mannequin, and downloads the worn garment. Needs curl and jq.
#
# usage: drape.sh [URL [FILE [DESIGN [SPACING]]]]
#   URL      a running daemon (default: http://127.0.0.1:8080)
#   FILE     where to save the garment, as GLB in metres (default: worn.glb)
#   DESIGN   a GarmentCode design, with placements and stitches (default: the sample T-shirt)
#   SPACING  the edge length of the cloth's mesh in centimetres (default: 2)
set -euo pipefail

examples=$(dirname "$0")
url=${1:-http://127.0.0.1:8080}
file=${2:-worn.glb}
design=${3:-$examples/t-shirt.json}
spacing=${4:-2}

# shellcheck source=api/examples/api.sh
source "$examples/api.sh"

# A body is an ordinary mesh. Upload it once, and use it in any number of sessions.
body=$(api POST meshes --data-binary "@$examples/mannequin.glb" | jq -r .id)

# 1. Create a session, in the mannequin's unit.
session=sessions/$(api POST sessions -d '{"unit":"cm"}' | jq -r .id)

# 2. Import the design. Its pieces become panels, and its stitches become seams.
api POST "$session/import?spacing=$spacing" --data-binary "@$design" >/dev/null

# 3. Set the body.
api PUT "$session/body" -d '{"mesh":"'"$body"'"}' >/dev/null

# 4. Drape.
draped=$(api POST "$session/drape" -d '{"fabric":"cotton"}')
jq -r '"report: \(.report)", (.warnings[] | "warning: \(.detail)")' <<<"$draped"

# glTF is in metres, so the scale gives the garment its real size.
worn=$(jq -r .mesh.id <<<"$draped")
curl -sS --fail -o "$file" "$url/v1/meshes/$worn/export?format=glb&normals=true&scale=0.01"
echo "mesh: $worn"
echo "session: ${session#sessions/}"
