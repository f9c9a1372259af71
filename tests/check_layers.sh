#!/usr/bin/env bash
# Prints the folders of lib/ and of server/ so that each includes headers only from those before it.
# Fails, naming the folders, when their includes form a cycle.
set -euo pipefail
cd "$(dirname "$0")/.."

for top in lib server; do
    (cd "$top" && grep -r --include='*.[ch]' --include='*.cpp' --exclude-dir=web '^#include "' -- */) |
        sed -E 's|^([^:]*)/[^/:]*:#include "([^"]*)/.*|\2 \1|' | sort -u | tsort
done
