# shellcheck shell=bash
# This table's own card. It holds the PIN and the Wi-Fi password, so only the owner may read it.

owner=${SUDO_USER:-root}
card=$root$(getent passwd "$owner" | cut -d: -f6)/glueckhaus-card.pdf

make_card() {
    local paper=a4 draft
    case ${country:-$(known_country)} in US | CA | MX) paper=letter ;; esac
    if $dry_run; then
        echo "would write: $card"
        return
    fi
    draft=$(mktemp "$card.XXXXXX")
    if ! (cd /tmp && "$launcher" card - --paper "$paper") >"$draft"; then
        rm -f "$draft"
        refuse "The table is installed, but its card could not be made. Mend the cause above, then install again."
    fi
    chown "$owner:" "$draft"
    mv -fT "$draft" "$card"
}
