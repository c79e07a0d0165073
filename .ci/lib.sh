# shellcheck shell=bash
# Shared by the scripts here. Standard output is kept for the `export` lines that callers evaluate.

ci=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# Installed tools. Root's are outside its home, which the user who runs PostgreSQL cannot enter.
if [[ -n ${TABANE_CI_CACHE:-} ]]; then
    tools=$TABANE_CI_CACHE
elif ((EUID == 0)); then
    tools=/var/cache/tabane-ci
else
    tools=${XDG_CACHE_HOME:-$HOME/.cache}/tabane-ci
fi

# Each checkout has its own services, so that `stop` in one never ends another's.
services=$tools/services/$(cksum <<<"$ci" | cut -d ' ' -f 1)
mkdir -p "$services"

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# install_once NAME RECIPE COMMAND...: has COMMAND fill the folder that it gets as its last
# argument, unless that was done before with the same RECIPE.
install_once() {
    local folder=$tools/$1 recipe=$2
    shift 2
    (
        flock 9
        if [[ $(cat "$folder.recipe" 2>/dev/null) != "$recipe" ]]; then
            rm -rf "$folder" "$folder.recipe"
            "$@" "$folder"
            echo "$recipe" >"$folder.recipe"
        fi
    ) 9>"$folder.lock" >&2
}

# conda_tools NAME PACKAGE...: programs from conda-forge, in $tools/NAME/bin.
conda_tools() {
    local name=$1
    shift
    command -v micromamba >/dev/null || fail "needs micromamba on the PATH"
    install_once "$name" "$*" \
        micromamba create --yes --quiet --override-channels --channel conda-forge "$@" --prefix
}

create_python_environment() {
    python3 -m venv "$1"
    "$1/bin/pip" install --quiet --disable-pip-version-check --requirement "$ci/requirements.txt"
}

# The packages of requirements.txt, in $tools/python/bin.
python_tools() {
    install_once python "$(cat "$ci/requirements.txt")" create_python_environment
}

free_port() {
    python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# The command line of a service's script, which defines `start` and `stop`.
service_main() {
    case ${1:-start} in
    start) start ;;
    stop) stop ;;
    *) fail "usage: eval \"\$($0)\" starts it, and \`$0 stop\` ends it" ;;
    esac
}
