#!/bin/bash
# Turns a Raspberry Pi into the table. Run it again to upgrade.
# shellcheck source-path=SCRIPTDIR
set -euo pipefail
umask 022

usage() {
    cat <<'END'
Usage: sudo systemd/install.sh [OPTION]...

Installs or upgrades Glückhaus Cam on 64-bit Raspberry Pi OS Bookworm or Trixie.
Settings, calibration, log, pictures, PIN and Wi-Fi password are kept.

  --country XX   The Wi-Fi country, such as US or DE, if none is set yet.
  --no-hotspot   Make no Wi-Fi of the table's own. Upgrades remember this.
  --hotspot      Make it after all.
  --from-card    Take what a laptop has put on the boot partition. A prepared card does this by itself.
  --dry-run      Print what would be done, and change nothing. Needs no sudo.
  --uninstall    Remove the service, the program and the hotspot. The data stays.
END
}

here=$(dirname "$(readlink -f "$0")")
root=${GLUECKHAUS_ROOT:-} # The tests keep every file under a folder of their own.
action=install
dry_run=false
from_card=false
hotspot=""
country=""

source "$here/installer/common.sh"
source "$here/installer/service.sh"
source "$here/installer/upgrade.sh"
source "$here/installer/boot.sh"
source "$here/installer/hotspot.sh"
source "$here/installer/card.sh"

read_options() {
    while (($#)); do
        case $1 in
            --country)
                [[ ${2:-} =~ ^[A-Za-z]{2}$ ]] || refuse "--country needs a two-letter code, such as US or DE."
                country=${2^^}
                shift
                ;;
            --no-hotspot) hotspot=no ;;
            --hotspot) hotspot=yes ;;
            --from-card) from_card=true ;;
            --dry-run) dry_run=true ;;
            --uninstall) action=uninstall ;;
            -h | --help) usage && exit ;;
            *) refuse "Unknown option $1. See: systemd/install.sh --help" ;;
        esac
        shift
    done
}

check_machine() {
    if [[ ! -f $boot_config ]] || ! grep -qxE 'VERSION_CODENAME="?(bookworm|trixie)"?' "$root/etc/os-release"; then
        refuse "This is not Raspberry Pi OS Bookworm or Trixie. On any other computer, install as README.md says."
    fi
    # The 32-bit system runs a 64-bit kernel, so uname cannot tell.
    if [[ $action == install && $(getconf LONG_BIT) != 64 ]]; then
        refuse "This system is 32-bit, and some libraries exist only for 64. Write Raspberry Pi OS Lite (64-bit) instead."
    fi
    if ! $dry_run && [[ $(id -u) != 0 ]]; then
        refuse "Installing needs root. Put sudo before the command, or add --dry-run."
    fi
}

install_table() {
    decide_hotspot
    step "Packages from apt"
    install_packages
    step "The table's user"
    install_user
    step "The program (this takes some minutes)"
    build_release
    step "The service"
    put_access
    install_service
    step "Wi-Fi"
    if [[ $hotspot == yes ]]; then install_hotspot; else decline_hotspot; fi
    put_access
    run sync
    step "Pins"
    install_boot_lines # Last, since a laptop knows an installed card by these lines.
    run sync
    if $from_card; then return; fi # The laptop has the volunteer's card, and this output must hold no password.
    step "The volunteer's card"
    make_card
    run sync
    $dry_run || describe_table
}

describe_table() {
    step "Installed"
    [[ $hotspot == no ]] || describe_hotspot
    cat <<END
Next:
  1. On your own computer, fetch the card and the sign to print: scp "$owner@$(hostname).local:glueckhaus-card*.pdf" .
  2. sudo reboot
  3. sudo glueckhaus-cam doctor
END
}

uninstall_table() {
    remove_service
    remove_boot_lines
    remove_hotspot
    run rm -rf "$(dirname "$declined")" "$from_laptop"
    run sync
    $dry_run || echo "Uninstalled. The data stays in $data. To delete it too: sudo userdel --remove $user"
}

read_options "$@"
check_machine
"${action}_table"
