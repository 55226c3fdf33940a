#!/bin/bash
# Installs this checkout into a new virtual environment, on top of apt's numpy, OpenCV and picamera2.
# It changes nothing outside that folder, so it also runs on plain Debian.
set -euo pipefail

folder=${1:?Name the folder to make: systemd/make-environment.sh FOLDER}
here=$(dirname "$(readlink -f "$0")")
python=${GLUECKHAUS_ROOT:-}/usr/bin/python3

"$python" -m venv --system-site-packages "$folder"
pip=("$folder/bin/python" -m pip install --quiet --disable-pip-version-check --no-warn-conflicts)

"$python" "$here/requirements.py" pip >"$folder/requirements.txt"
"$python" -s "$here/requirements.py" constraints >"$folder/constraints.txt"

"${pip[@]}" --prefer-binary --requirement "$folder/requirements.txt" --constraint "$folder/constraints.txt"
"${pip[@]}" --no-deps "$here/.."
