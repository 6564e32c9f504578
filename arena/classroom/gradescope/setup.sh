#!/bin/sh
# Gradescope runs this once, as root, to build the autograder's image.
set -eu
umask 022
source=$(cd "$(dirname "$0")" && pwd)
home=${ARENA_HOME:-/opt/arena}

unfit() {
    echo "This base image cannot run the autograder: $1. Choose Ubuntu 22.04, and build again." >&2
    exit 1
}

install() {
    command -v apt-get >/dev/null || unfit "it needs $*, and has no apt-get to install with"
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$@"
}

find_python() {
    for name in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            command -v "$name"
            return
        fi
    done
    return 1
}

if ! find_python >/dev/null; then
    # Ubuntu before 22.04 has no package of it, which is known without a download.
    if grep -Eqs '^PRETTY_NAME="Ubuntu (1[0-9]|2[01])\.' "${OS_RELEASE:-/etc/os-release}"; then
        unfit "this Ubuntu is too old for Python 3.11"
    fi
    install python3.11 || unfit "Python 3.11 could not be installed"
fi
python=$(find_python) || unfit "it has no Python 3.11 or later"
if [ -s "$source/apt.txt" ]; then
    # shellcheck disable=SC2046  # one word for each package
    install $(cat "$source/apt.txt")
fi

"$python" -m venv --without-pip "$home"
packages=$("$home/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -R "$source/code/." "$packages"
chmod -R a+rX "$packages"
chmod go-rwx "$packages/sample_bots"  # or a submission could pass one off as its own

if [ -s "$source/pip.txt" ] || ! "$home/bin/python" -Pc 'import arena.cli.autograder' 2>/dev/null; then
    if ! "$home/bin/python" -m ensurepip >/dev/null 2>&1; then
        "$python" -m venv "$home" >/dev/null 2>&1 || {
            install "$("$python" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')"
            "$python" -m venv "$home"
        }
    fi
    "$home/bin/python" -m pip install -r "$source/requirements.txt" -r "$source/pip.txt"
fi

# Bots cannot write these, and would otherwise compile them again at every start.
"$home/bin/python" -m compileall -q "$packages/arena/games" "$packages/protocol"
"$home/bin/python" -Pc 'import arena.cli.autograder'
