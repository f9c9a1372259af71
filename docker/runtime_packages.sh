#!/usr/bin/env bash
# usage: runtime_packages.sh PROGRAM
# Prints the Debian packages of the shared libraries that PROGRAM links to.
set -euo pipefail

# An owner's line is "package[:architecture][, ...]: path". dpkg-query also describes each diversion
# of a path, in lines that have spaces before the first colon, such as "diversion by libc6 from: ".
objdump --private-headers "$1" | awk '$1 == "NEEDED" { print "*/" $2 }' |
    LC_ALL=C xargs dpkg-query --search | sed -nE 's/^([^ :,]+)[:,].*/\1/p' | sort -u
