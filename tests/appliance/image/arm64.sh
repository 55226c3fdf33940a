#!/bin/bash
# arm64.sh SUITE FOLDER: unpacks Debian's Python and OpenCV for a Pi's processor. Needs root and the internet.
set -euo pipefail
suite=$1 root=$2

rm -rf "$root.draft"
mmdebstrap --variant=extract --architectures=arm64 --include=python3,python3-opencv,python3-pil \
    "$suite" "$root.draft" "deb http://deb.debian.org/debian $suite main"
[[ -e $root.draft/lib ]] || ln -s usr/lib "$root.draft/lib"
mv "$root.draft" "$root"
