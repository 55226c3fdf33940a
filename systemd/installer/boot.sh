# shellcheck shell=bash
# The table's lines in config.txt stand between two marks, so that they can be replaced and taken out again.

boot_config=$root/boot/firmware/config.txt
first_mark="# glueckhaus-cam: begin"
last_mark="# glueckhaus-cam: end"

# Should the last mark have been deleted by hand, nothing after the first is dropped.
other_boot_lines() {
    if grep -qxF "$last_mark" "$boot_config"; then
        sed "/^$first_mark\$/,/^$last_mark\$/d" "$boot_config"
    else
        sed "/^$first_mark\$/d" "$boot_config"
    fi
}

install_boot_lines() {
    local others ours
    others=$(other_boot_lines)
    ours=$(printf '%s\n' "$first_mark" "$(<"$here/config.txt")" "$last_mark")
    if [[ $(<"$boot_config") != *"$ours"* ]]; then
        printf '%s\n' "$others" "$ours" | put - "$boot_config"
    fi
}

remove_boot_lines() {
    local others
    others=$(other_boot_lines)
    put - "$boot_config" <<<"$others"
}
