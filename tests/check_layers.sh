#!/usr/bin/env bash
# Prints the folders of server/ so that each includes headers only from those before it.
# Fails, naming the folders, when their includes form a circle.
set -euo pipefail
cd "$(dirname "$0")/../server"

grep -r --include='*.[ch]' --include='*.cpp' --exclude-dir=web '^#include "' -- */ |
    sed -E 's|^([^:]*)/[^/:]*:#include "([^"]*)/.*|\2 \1|' | sort -u | tsort
