# shellcheck shell=bash
# The table's own Wi-Fi. NetworkManager reads a profile only at boot or when told to, and it is never told to
# while the radio is in use: that link may be the one that the owner is typing over.

profile=$root/etc/NetworkManager/system-connections/glueckhaus-cam.nmconnection
declined=$root/etc/glueckhaus-cam/no-hotspot
access=$root/etc/glueckhaus-cam/access.env

wifi_devices() {
    LC_ALL=C nmcli --terse --escape no --fields TYPE,STATE,CONNECTION device 2>/dev/null | grep '^wifi:' || true
}

# The name of the network that the radio is on or joining, if any.
wifi_in_use() {
    wifi_devices | sed -n 's/^wifi:connect[^:]*://p'
}

known_country() {
    raspi-config nonint get_wifi_country 2>/dev/null | grep -x '[A-Z][A-Z]' || true
}

# Settles `hotspot` as yes or no, before anything is changed.
decide_hotspot() {
    if [[ -z $hotspot ]]; then
        if [[ -e $declined ]]; then hotspot=no; else hotspot=yes; fi
    fi
    [[ $hotspot == yes ]] || return 0
    if [[ -z $(wifi_devices) ]]; then
        refuse "NetworkManager shows no Wi-Fi device. Turn it on, or install with --no-hotspot."
    fi
    if [[ -z $country && -z $(known_country) && -z $(wifi_in_use) ]]; then
        refuse "Wi-Fi stays off until its country is set. Add --country US (or yours), or --no-hotspot."
    fi
}

# random_text LENGTH ALPHABET
random_text() {
    local text
    text=$(head -c 4096 /dev/urandom | LC_ALL=C tr -dc "$2")
    echo "${text:0:$1}"
}

# Printed cards must stay true: the one that the laptop has just made, or else the one for an existing profile.
make_profile() {
    local text name password
    if $from_card && [[ -s $from_laptop/wifi.txt ]]; then
        { read -r name && read -r password; } <"$from_laptop/wifi.txt"
    elif [[ -s $profile ]]; then
        return
    else
        name=Glueckhaus-$(random_text 3 0-9)
        password=$(random_text 12 a-hjkmnp-z2-9) # No i, l, o, 0 or 1: it is typed from paper.
    fi
    text=$(<"$here/hotspot.nmconnection")
    text=${text/@UUID@/$(</proc/sys/kernel/random/uuid)}
    text=${text/@NAME@/"$name"}
    text=${text/@PASSWORD@/"$password"}
    put 600 "$profile" <<<"$text"
}

# Older installers named no channel. One that the owner has chosen is kept.
add_channel() {
    [[ -r $profile ]] && ! grep -q '^channel=' "$profile" || return 0
    local text
    text=$(sed "/^\[wifi\]\$/a $(grep '^channel=' "$here/hotspot.nmconnection")" "$profile")
    put 600 "$profile" <<<"$text"
}

# The usual firmware refuses the eighth to eleventh phone, and this one the twentieth. It loads at the next boot.
choose_firmware() {
    local minimal
    if minimal=$(update-alternatives --list cyfmac43455-sdio.bin 2>/dev/null | grep -e '-minimal\.bin$'); then
        run update-alternatives --quiet --set cyfmac43455-sdio.bin "$minimal"
    fi
}

# What the volunteer's card says. The service reads it for its printing page, and the launcher for `card`.
put_access() {
    if [[ $hotspot == yes && -r $profile ]]; then
        printf 'GLUECKHAUS_ADDRESS=%q\nGLUECKHAUS_WIFI=%q\nGLUECKHAUS_WIFI_PASSWORD=%q\n' \
            "$(sed -n 's|^address1=\([0-9.]*\).*|http://\1/|p' "$profile")" \
            "$(sed -n 's/^ssid=//p' "$profile")" "$(sed -n 's/^psk=//p' "$profile")"
    else
        echo "GLUECKHAUS_ADDRESS=http://$(hostname).local/"
    fi | put 600 "$access"
}

install_hotspot() {
    run rm -f "$declined"
    if [[ -n $country && $country != "$(known_country)" ]]; then
        run raspi-config nonint do_wifi_country "$country"
    fi
    make_profile
    add_channel
    choose_firmware
    if [[ -n $(wifi_in_use) ]]; then
        echo "Wi-Fi is in use and stays as it is until the next boot."
    elif ! start_hotspot; then
        echo "The hotspot did not start. The game needs none. If it is missing after a reboot, see docs/troubleshooting.md."
    fi
}

start_hotspot() {
    run nmcli radio wifi on && run nmcli connection load "$profile" && run nmcli --wait 30 connection up glueckhaus-cam
}

remove_hotspot() {
    [[ -e $profile ]] || return 0
    run rm -f "$profile"
    run update-alternatives --quiet --auto cyfmac43455-sdio.bin 2>/dev/null || true
    echo "The hotspot ends with the next boot."
}

decline_hotspot() {
    remove_hotspot
    put 644 "$declined" <<<"Upgrades leave the hotspot off. To turn it on: sudo systemd/install.sh --hotspot"
}

describe_hotspot() {
    local home
    home=$(wifi_in_use | head -n 1)
    echo "From every boot on, the Pi makes its own Wi-Fi and does not join yours:"
    sed -n 's/^ssid=/  Wi-Fi     /p; s/^psk=/  Password  /p; s|^address1=\([0-9.]*\).*|  Pages     http://\1/\n  SSH       \1|p' "$profile"
    if [[ -n $home && $home != glueckhaus-cam ]]; then
        echo "To rejoin your Wi-Fi until the next boot: sudo nmcli connection up $(printf %q "$home")"
    fi
}
