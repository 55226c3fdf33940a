# shellcheck shell=bash
# The user, the program and the unit. A new release is built beside the running one, and replaces it only if it works.

user=glueckhaus-cam
program=$root/opt/glueckhaus-cam
data=$root/var/lib/glueckhaus-cam
unit=$root/etc/systemd/system/glueckhaus-cam.service
card_unit=$root/etc/systemd/system/glueckhaus-card.service
poweroff_rule=$root/etc/polkit-1/rules.d/50-glueckhaus-cam.rules
journal_settings=$root/etc/systemd/journald.conf.d/60-glueckhaus-cam.conf # Raspberry Pi's own is numbered 40.
launcher=$root/usr/local/bin/glueckhaus-cam

install_packages() {
    local libraries
    libraries=$("$root/usr/bin/python3" "$here/requirements.py" apt)
    run apt-get update
    # These two finish what a power cut has interrupted.
    run dpkg --configure --pending || true
    run apt-get install --yes --fix-broken --no-remove
    # --no-upgrade keeps a working camera stack as it is.
    # shellcheck disable=SC2086 # One word a package.
    run apt-get install --yes --no-upgrade --no-install-recommends \
        $libraries python3-venv alsa-utils libsndfile1 espeak-ng dnsmasq-base polkitd
}

install_user() {
    local group
    if ! getent passwd "$user" >/dev/null; then
        run useradd --system --user-group --home-dir "$data" --no-create-home --shell /usr/sbin/nologin "$user"
    fi
    for group in video render gpio spi i2c audio systemd-journal; do # The last is for a problem report.
        if getent group "$group" >/dev/null; then
            run usermod --append --groups "$group" "$user"
        fi
    done
    if [[ ! -d $data ]]; then
        run mkdir -p "$data"
        run chmod 750 "$data"
        run chown "$user:$user" "$data"
    fi
}

# Through bash, since a folder that was copied from Windows has no executable files.
build_release() {
    release=$program/release-$(date +%Y%m%d-%H%M%S)-$$
    if ! run "$BASH" "$here/make-environment.sh" "$release" || ! imports_work; then
        run rm -rf "$release"
        refuse "The new version could not be built, and any old one is unchanged. Check the cause above, and the internet."
    fi
    run sync
}

# `--help` imports every command.
imports_work() (
    cd /tmp &&
        run runuser -u "$user" -- "$release/bin/python" -c 'import cv2, gpiozero, lgpio, picamera2, spidev' &&
        run runuser -u "$user" -- "$release/bin/glueckhaus-cam" --help >/dev/null
)

# switch_release FOLDER UNIT_TEXT
switch_release() {
    put 644 "$unit" <<<"$2" &&
        run ln -sfn "$1" "$program/next" &&
        run mv -T "$program/next" "$program/current" &&
        run systemctl daemon-reload &&
        run systemctl enable --quiet glueckhaus-cam.service
}

add_laptop_data() (
    $from_card || return 0
    cd /tmp && run runuser -u "$user" -- "$release/bin/python" -m glueckhaus_cam.sd_card.data "$from_laptop/data" "$data"
)

start_new_version() {
    add_laptop_data &&
        switch_release "$release" "$(<"$here/glueckhaus-cam.service")" &&
        run systemctl restart glueckhaus-cam.service
}

# The exit status 3 says that trying again is no use.
install_service() {
    local folder
    settle_interrupted_upgrade
    keep_old_version
    put 644 "$poweroff_rule" <"$here/poweroff.rules"
    put 644 "$journal_settings" <"$here/journal.conf"
    put 755 "$launcher" <"$here/glueckhaus-cam"

    if ! start_new_version; then
        journalctl --unit glueckhaus-cam --boot --lines 20 --output cat --no-pager || true
        if [[ -d $old_version ]] && restore_old_version; then
            run rm -rf "$release"
            refuse "The new version did not start, so the old one runs again. See: journalctl -u glueckhaus-cam" 3
        fi
        refuse "The table did not start. Mend what this shows, then install again: journalctl -u glueckhaus-cam" 3
    fi
    forget_old_version
    for folder in "$program"/release-*; do
        [[ $folder == "$release" || ! -d $folder ]] || run rm -rf "$folder"
    done
}

# The user stays, since the data is its own.
remove_service() {
    local file
    for file in "$unit" "$card_unit"; do
        [[ ! -e $file ]] || run systemctl disable --now --quiet "$(basename "$file")"
    done
    run rm -rf "$unit" "$card_unit" "$poweroff_rule" "$journal_settings" "$launcher" "$program"
    run systemctl daemon-reload
}
