#!/bin/sh
# usage: bundle.sh install
#            Installs the npm packages, unless they are there. Only this uses the network.
#        bundle.sh update ARCHIVE
#            Leaves in ARCHIVE the bundle of today's sources, or nothing if that cannot be made.
#            The file is touched only when its content changes.
set -eu

web=$(cd "$(dirname "$0")" && pwd)
installed_lock=$web/node_modules/.installed-lock

has_node() {
    node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
             process.exit(major > 18 || (major === 18 && minor >= 17) ? 0 : 1)' 2>/dev/null
}

has_packages() { cmp -s "$web/package-lock.json" "$installed_lock"; }

install_packages() {
    has_packages || "$web/../../.setup/packages" web
    if ! has_node; then
        found=$(node --version 2>/dev/null || echo none)
        echo "Bundling the pages needs Node.js 18.17 or later; found $found." >&2
        exit 1
    fi
    has_packages && return
    echo "Installing the npm packages of server/web/package.json"
    if ! (cd "$web" && npm ci --prefer-offline --loglevel=error --fetch-retries=1 \
        --fetch-retry-mintimeout=1000 --fetch-timeout=60000); then
        echo "npm could not install what bundling the pages needs; can it reach its registry?" >&2
        exit 1
    fi
    cp "$web/package-lock.json" "$installed_lock"
}

# By content, because dates miss a deleted file, and do not survive a copy.
fingerprint_sources() (
    cd "$web/../.."
    find server/web api/client/src api/examples build/wasm/picking.wasm \
        -name node_modules -prune -o -type f -exec cksum {} + 2>/dev/null | LC_ALL=C sort | cksum
)

# Node 18 does not read TypeScript, so the bundler is bundled first.
run_bundler() (
    cd "$web"
    program=$(node_modules/.bin/esbuild bundler/main.ts --bundle --platform=node --format=esm \
        --packages=external --log-level=warning)
    node --input-type=module --eval "$program"
)

update_archive() {
    archive=$1
    sources=$(fingerprint_sources)
    if [ -s "$archive" ] && [ "$sources" = "$(cat "$archive.sources" 2>/dev/null)" ]; then
        return
    fi
    mkdir -p "$(dirname "$archive")"
    draft=$archive.$$
    trap 'rm -f "$draft"' EXIT
    if has_packages && has_node; then
        echo "BUNDLE $archive"
        run_bundler >"$draft"
    else
        : >"$draft"
    fi
    if ! cmp -s "$draft" "$archive"; then
        [ -s "$draft" ] || echo "Building without the workbench and /docs; 'make web' adds them."
        mv "$draft" "$archive"
    fi
    echo "$sources" >"$archive.sources"
}

case ${1:-} in
install) install_packages ;;
update) update_archive "$2" ;;
*)
    echo "usage: bundle.sh install | update ARCHIVE" >&2
    exit 2
    ;;
esac
