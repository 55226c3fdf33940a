# shellcheck shell=bash
# A new version changes the data as it starts, and the old one then refuses it. So the way back is kept until it runs.

old_version=$program/before-upgrade # Its release and its unit. This folder exists only while old_data is whole.
old_data=$data/before-upgrade

# each_data_file ACTION...: find's ACTION on all that an upgrade may change. It leaves pictures alone, and they are large.
each_data_file() {
    run find "$data" -mindepth 1 -maxdepth 1 ! -name pictures ! -name 'before-*' "$@"
}

keep_old_version() {
    [[ -e $program/current && -s $unit ]] || return 0
    run systemctl stop glueckhaus-cam.service
    run rm -rf "$old_version.draft" "$old_data"
    if ! copy_old_version; then
        run rm -rf "$old_version.draft" "$old_data" "$release"
        run systemctl start glueckhaus-cam.service
        refuse "The new version was not tried, since the data could not be copied first. Free some room, and install again."
    fi
}

copy_old_version() {
    run mkdir "$old_version.draft" "$old_data" &&
        run chown "$user:$user" "$old_data" &&
        each_data_file -exec cp -a --target-directory "$old_data" {} + &&
        run cp -a "$program/current" "$old_version.draft/release" &&
        run cp "$unit" "$old_version.draft/unit" &&
        run sync &&
        run mv -T "$old_version.draft" "$old_version" &&
        run sync
}

restore_old_version() {
    run systemctl stop glueckhaus-cam.service &&
        run touch "$old_version/restoring" &&
        run sync &&
        each_data_file -exec rm -rf {} + &&
        run find "$old_data" -mindepth 1 -maxdepth 1 -exec cp -a --target-directory "$data" {} + &&
        switch_release "$(readlink "$old_version/release")" "$(<"$old_version/unit")" &&
        forget_old_version &&
        run systemctl restart glueckhaus-cam.service
}

forget_old_version() {
    [[ -d $old_version ]] || return 0
    run sync &&
        run mv -T "$old_version" "$old_version.draft" &&
        run sync &&
        run rm -rf "$old_version.draft" "$old_data"
}

# The power was cut while a new version was on trial. If the table runs, it may have played since, so its data stays.
settle_interrupted_upgrade() {
    [[ -d $old_version ]] || return 0
    if [[ ! -e $old_version/restoring ]] && run systemctl start glueckhaus-cam.service; then
        forget_old_version
    elif ! restore_old_version && [[ -d $old_version ]]; then
        refuse "The data from before the last upgrade could not be put back. It is kept in $old_data."
    fi
}
