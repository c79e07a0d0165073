#!/bin/sh
# Replaces simple-markdown.js with a release of that library: `sh update-markdown.sh 3.0.1`.
set -eu
target=$(cd "$(dirname "$0")" && pwd)/simple-markdown.js
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
tar xzf "$(npm pack --silent "@khanacademy/simple-markdown@$1")"
{
    echo "/* @khanacademy/simple-markdown $1, written by update-markdown.sh. Do not edit."
    echo
    cat package/LICENSE
    echo "*/"
    # Its one import only reports its version to its makers' debugger.
    sed -e '/^import .*perseus-utils/d' -e '/^\/\/# sourceMappingURL/d' \
        -e 's/addLibraryVersionToPerseusDebug([^)]*);//' package/dist/es/index.js
} >"$target"
