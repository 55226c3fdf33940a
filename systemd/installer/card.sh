# shellcheck shell=bash
# This table's card and its sign for visitors. They hold secrets, so only the owner may read them.

owner=${SUDO_USER:-root}
card=$root$(getent passwd "$owner" | cut -d: -f6)/glueckhaus-card.pdf
sign=${card%.pdf}-sign.pdf

make_card() {
    print_to "$card"
    print_to "$sign" --sign
}

# print_to FILE [OPTION]
print_to() {
    local paper=a4 draft
    case ${country:-$(known_country)} in US | CA | MX) paper=letter ;; esac
    if $dry_run; then
        echo "would write: $1"
        return
    fi
    draft=$(mktemp "$1.XXXXXX")
    if ! (cd /tmp && "$launcher" card - --paper "$paper" "${@:2}") >"$draft"; then
        rm -f "$draft"
        refuse "The table is installed, but its card could not be made. Mend the cause above, then install again."
    fi
    chown "$owner:" "$draft"
    mv -fT "$draft" "$1"
}
