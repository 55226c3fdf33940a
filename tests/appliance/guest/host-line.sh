#!/bin/bash
# Runs each line that the host sends, and answers with its output and its exit status.
export PYTHONPATH=/kit/tests/appliance PYTHONDONTWRITEBYTECODE=1 PYTHONUNBUFFERED=1 LANG=C.UTF-8
exec <>/dev/virtio-ports/host >&0 2>&0
echo "@ready"
while read -r line; do
    bash -c "$line" </dev/null 2>&1 | cat
    printf '\n@exit %s\n' "${PIPESTATUS[0]}"
done
