# shellcheck shell=bash
# Every change goes through `run` or `put`, which is what makes a dry run safe.

from_laptop=$root/boot/firmware/glueckhaus # Written by `glueckhaus-cam prepare-card`.

# refuse MESSAGE [STATUS]
refuse() {
    echo "$1" >&2
    exit "${2:-2}"
}

step() {
    printf '\n== %s\n' "$*"
}

run() {
    if $dry_run; then
        echo "would run: $*"
    else
        "$@"
    fi
}

# put MODE FILE: replaces FILE with standard input, so that a power cut leaves the old content or the new.
put() {
    local mode=$1 file=$2 content
    content=$(cat)
    if [[ -r $file && $(<"$file") == "$content" ]]; then
        return
    fi
    if $dry_run; then
        echo "would write: $file"
        return
    fi
    mkdir -p "$(dirname "$file")"
    (umask 077 && printf '%s\n' "$content" >"$file.draft")
    [[ $mode == - ]] || chmod "$mode" "$file.draft" # The boot partition knows no modes.
    sync "$file.draft"
    mv -f "$file.draft" "$file"
}
