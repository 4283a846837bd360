#!/bin/sh
# Otevřel se vám tento text? Zavřete ho, klikněte na soubor pravým tlačítkem a zvolte
# „Spustit jako program“.
# Did this text open? Close it, right-click the file, and choose "Run as a Program".
self=$(readlink -f -- "$0")

# A file manager gives no terminal, and the host needs one to read errors and to stop the game.
if [ -n "$DISPLAY$WAYLAND_DISPLAY" ] && [ -z "$HIDDENROLES_HAS_WINDOW" ] &&
    ! [ -t 0 ] && ! [ -t 1 ] && ! [ -t 2 ]; then
    export HIDDENROLES_HAS_WINDOW=1
    for terminal in 'gnome-terminal --' 'ptyxis --' 'kgx --' 'konsole -e' 'xfce4-terminal -x' \
        'mate-terminal -x' 'x-terminal-emulator -e' 'alacritty -e' kitty foot 'xterm -e'; do
        command -v "${terminal%% *}" >/dev/null && exec $terminal /bin/sh "$self" "$@"
    done
    log=$(mktemp --suffix=.txt) # With no terminal at all, an editor shows what went wrong.
    /bin/sh "$self" "$@" >"$log" 2>&1 && exec rm "$log"
    xdg-open "$log"
    exit 1
fi

next=$(dirname -- "$self")/shared/find-python.sh
[ -f "$next" ] && exec /bin/sh "$next" "$@"

echo 'Chybí zbytek hry. Rozbalte celý ZIP a spusťte tento soubor ze složky launchers.'
echo 'The rest of the game is missing. Extract the whole ZIP, and start this file in launchers.'
[ -t 0 ] && read -r _
exit 1
