#!/bin/sh
# Double-click this to start Glückhaus Cam, or choose Run as a Program from its menu.

# A file manager gives it no window, and nobody would see the progress or be able to stop the table.
if [ ! -t 0 ] && [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    for terminal in "ptyxis --" "gnome-terminal --" "kgx --" "konsole -e" "xfce4-terminal -x" \
        "x-terminal-emulator -e" "xterm -e"; do
        # shellcheck disable=SC2086 # The program and its flag are two words.
        command -v "${terminal% *}" >/dev/null && exec $terminal sh "$(realpath "$0")" "$@"
    done
fi
[ -t 0 ] || exec sh "$(dirname "$0")/run" start "$@"
sh "$(dirname "$0")/run" start "$@" && exit
status=$?
echo "Press Enter to close this window."
read -r _
exit $status
