#!/bin/sh
# Runs a command as on a Linux machine that lacks what CI installs, by hiding programs, fonts and Pango from it.
#
#   scripts/bare.sh "" COMMAND...                          nothing at all
#   scripts/bare.sh "pango Liberation DejaVu" COMMAND...   only what install-pango.sh sets up
#
# The first argument names what stays: pango, and fonts by the start of their files' names.
set -eu
kept=$1
shift
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
mkdir "$root/bin" "$root/lib" "$root/fonts" "$root/home"

for program in sh make touch; do ln -s "$(command -v $program)" "$root/bin"; done
# The loader stops at the first file of a library's name, even if that is empty.
: >"$root/lib/libpango-1.0.so.0"
: >"$root/lib/libpango-1.0.so"
for name in $kept; do
    if [ "$name" = pango ]; then
        rm "$root"/lib/*
    else
        find /usr/share/fonts -name "$name*.ttf" -exec cp {} "$root/fonts" \;
        [ -n "$(find "$root/fonts" -name "$name*")" ] || { echo "No font $name is installed." >&2; exit 1; }
        ln -sf "$(command -v fc-list)" "$root/bin"
    fi
done
# Only the rules that say which font stands in for which: others can add folders.
cat >"$root/fonts.conf" <<END
<fontconfig>
<dir>$root/fonts</dir><cachedir>$root/cache</cachedir>
$(for rules in /etc/fonts/conf.d/[34]?-*.conf /etc/fonts/conf.d/60-*.conf; do echo "<include ignore_missing=\"yes\">$rules</include>"; done)
</fontconfig>
END

env PATH="$root/bin" HOME="$root/home" FONTCONFIG_FILE="$root/fonts.conf" \
    LD_LIBRARY_PATH="$root/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$@"
