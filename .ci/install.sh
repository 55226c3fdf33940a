#!/bin/bash
# Installs from a built wheel and from a git URL, and tries each far from the checkout. Writes only to a temporary folder.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset PYTHONPATH
export PIP_QUIET=1 PIP_DISABLE_PIP_VERSION_CHECK=1

# A repository of the files as they are now, so that changes not yet committed are tried too.
git init --quiet --bare source.git
snapshot() { git -C "$checkout" --git-dir "$work/source.git" --work-tree . -c user.name=ci -c user.email=ci@invalid "$@"; }
snapshot add --all
snapshot commit --quiet --no-gpg-sign --message "The checkout"
snapshot ls-files glueckhaus_cam >files.txt

try() { # what to install
    venv/bin/pip install --no-compile "$1"
    venv/bin/python -I "$checkout/.ci/installed.py" files.txt
    venv/bin/pip uninstall --yes glueckhaus-cam
    echo "It plays from $1 (${SECONDS} s)."
}

python3 -m venv venv
venv/bin/pip wheel --no-deps --wheel-dir wheels "$checkout"
try wheels/glueckhaus_cam-*.whl
try "git+file://$work/source.git"
