#!/bin/bash
# Checks the scripts and the unit, then installs as a Pi does and plays the demo. It writes only to a temporary folder.
# Needs Debian's shellcheck, systemd, python3-venv, python3-numpy, python3-opencv and python3-pil.
set -euo pipefail

cd "$(dirname "$(readlink -f "$0")")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

shellcheck --external-sources --check-sourced ./*.sh glueckhaus-cam

./make-environment.sh "$scratch/current"

# systemd-analyze wants the program to exist, and exits with 0 after a mere warning such as a misspelt key.
sed "s|/opt/glueckhaus-cam|$scratch|" glueckhaus-cam.service >"$scratch/glueckhaus-cam.service"
if ! complaints=$(systemd-analyze verify "$scratch/glueckhaus-cam.service" 2>&1) || [[ $complaints == *glueckhaus* ]]; then
    echo "$complaints" >&2
    exit 1
fi

cd "$scratch"
current/bin/python - <<'END'
import sys

import cv2
import numpy

for library in (cv2, numpy):
    if library.__file__.startswith(sys.prefix):
        sys.exit(f"pip has replaced apt's {library.__name__}.")
    print(library.__name__, library.__version__, "from apt")
END

current/bin/glueckhaus-cam card card.pdf --data data --address http://127.0.0.1/
current/bin/glueckhaus-cam demo --throws 5 --no-web --json >demo.jsonl
rolls=$(grep -c '"event": "roll"' demo.jsonl || true)
echo "The demo played $rolls of 5 rolls."
[[ $rolls == 5 ]]
