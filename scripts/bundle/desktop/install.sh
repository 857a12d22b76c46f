#!/bin/sh
# Adds acpgui to this user's menu and commands, and has it open .acp files. The folder stays where it is.
set -eu

bundle=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
commands=$HOME/.local/bin
# All goes through this link, since desktops cannot start a program whose path holds signs such as %.
link=$data/acpgui-bundle
entry=$data/applications/acpgui.desktop
mime=$data/mime/packages/acpgui.xml
icon=$data/icons/hicolor/512x512/apps/acpgui.png

is_ours() {
    [ "$(readlink "$commands/$1")" = "$link/$1" ]
}

add() {
    mkdir -p "$commands" "${entry%/*}" "${mime%/*}" "${icon%/*}"
    ln -sfT "$bundle" "$link"
    cp "$bundle/_internal/acpgui-mime.xml" "$mime"
    cp "$bundle/_internal/acpgui/resources/icon.png" "$icon"
    grep -v '^Exec=' "$bundle/_internal/acpgui.desktop" >"$entry"
    quoted=$(printf '%s' "$link/acpgui" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
    printf 'Exec="%s" %%f\n' "$quoted" >>"$entry"
    for name in acpgui acpgui-cli; do
        is_ours "$name" || ln -sT "$link/$name" "$commands/$name" 2>/dev/null ||
            echo "The command $commands/$name exists already or cannot be made: it is left as it is." >&2
    done
    echo "acpgui is in the applications menu. If you move this folder, run install.sh again."
}

remove() {
    for name in acpgui acpgui-cli; do
        if is_ours "$name"; then rm "$commands/$name"; fi
    done
    rm -f "$link" "$entry" "$mime" "$icon"
    echo "acpgui is out of the applications menu. You can delete this folder."
}

case "$*" in
    "") add ;;
    --remove) remove ;;
    *) echo "Usage: install.sh [--remove]" >&2; exit 2 ;;
esac

# A desktop without these tools does not read their caches.
update-mime-database "$data/mime" >/dev/null 2>&1 || true
update-desktop-database "$data/applications" >/dev/null 2>&1 || true
touch -c "$data/icons/hicolor"
