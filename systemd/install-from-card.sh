#!/bin/bash
# Runs at each start of a Pi whose card a laptop has prepared. While program.zip lies on the boot partition, it gets
# online and runs the installer. It tells how that went by the Pi's green LED, and in status.txt and install.log.
set -uo pipefail

root=${GLUECKHAUS_ROOT:-} # The tests keep every file under a folder of their own.
card=$root/boot/firmware/glueckhaus
project=$root/var/tmp/glueckhaus-project
led=$root/sys/class/leds/ACT
hotspot=glueckhaus-cam
tries=3 # Another program may hold apt, or the clock may still be too far behind for PyPI's certificate.
pause_seconds=30

state() {
    sed -n 2p "$card/status.txt"
}

# The states are explained in glueckhaus_cam/sd_card/status.py.
set_state() {
    printf 'version 1\n%s\n' "$1" >"$card/status.draft"
    sync
    mv -f "$card/status.draft" "$card/status.txt"
    sync
    show_state
}

blink() {
    echo timer >"$led/trigger" && echo "$1" >"$led/delay_on" && echo "$1" >"$led/delay_off"
}

show_state() {
    [[ -d $led ]] || return 0
    case $(state) in
        working) blink 1000 ;;
        no-wifi | no-internet) echo heartbeat >"$led/trigger" ;;
        installed) echo default-on >"$led/trigger" ;;
        *) blink 170 ;;
    esac
}

has_table() {
    grep -qxF "# glueckhaus-cam: begin" "$root/boot/firmware/config.txt"
}

has_internet() {
    apt-get update --error-on=any --quiet
}

join_home_wifi() {
    local uuid
    for uuid in $(nmcli --terse --fields TYPE,UUID,NAME connection show |
        sed -n "/:$hotspot\$/d; s/^802-11-wireless:\([^:]*\):.*/\1/p"); do
        nmcli --wait 45 connection up "$uuid" && return
    done
    return 1
}

# Its exit status is 0 once online. Otherwise it sets `obstacle`.
get_online() {
    local try
    has_internet && return
    obstacle=no-wifi
    join_home_wifi || return 1
    obstacle=no-internet
    for ((try = 1; try <= tries; try++)); do
        has_internet && return
        sleep "$pause_seconds"
    done
    return 1
}

# A table that can play must not keep its phones waiting, so it gives up until its next start. A new one waits.
wait_until_online() {
    local said=$root/run/glueckhaus-card.txt
    until get_online >"$said" 2>&1; do
        if [[ $(state) != "$obstacle" ]]; then # Otherwise it would write to the card all day.
            cat "$said"
            set_state "$obstacle"
        fi
        if has_table; then return 1; fi
        sleep "$pause_seconds"
    done
    set_state working
}

unpack() {
    rm -rf "$project"
    mkdir -m 700 "$project" && "$root/usr/bin/python3" -m zipfile --extract "$card/program.zip" "$project"
}

# Ends in the state installed, failed, no-wifi or no-internet.
install_table() {
    local try
    set_state working
    unpack || { set_state failed && return; }
    for ((try = 1; try <= tries; try++)); do
        wait_until_online || return
        printf '\n==== Try %s, %s\n' "$try" "$(date)"
        "$BASH" "$project/systemd/install.sh" --from-card
        case $? in
            0) set_state installed && return ;;
            3) break ;;
        esac
        sleep "$pause_seconds"
    done
    set_state failed
}

# Any laptop can read this partition, deleted files included. program.zip goes last, so a power cut skips nothing.
clear_card() {
    local secret
    for secret in "$card/wifi.txt" "$card/data/staff-pin.txt"; do
        [[ ! -e $secret ]] || shred --iterations=0 --zero --remove "$secret"
    done
    rm -rf "$card/data" "$card/program.zip"
    sync
}

main() {
    if [[ ! -e $card/program.zip ]]; then
        show_state
        return
    fi
    [[ $(state) == installed ]] || install_table >"$card/install.log" 2>&1
    rm -rf "$project"
    if [[ $(state) == installed ]]; then
        clear_card
        systemctl reboot # For the pins, the Wi-Fi firmware and the hotspot.
    elif has_table; then
        [[ $(state) != failed ]] || clear_card # Or every start at home would take the hotspot away again.
        nmcli --wait 30 connection up "$hotspot" || true
    fi
    sync
}

main
