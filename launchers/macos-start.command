#!/bin/sh
# Spustí hru: poklepejte na tento soubor.
# Starts the game: double-click this file.
next=$(dirname -- "$0")/shared/find-python.sh
[ -f "$next" ] && exec /bin/sh "$next" "$@"

echo 'Chybí zbytek hry. Rozbalte celý ZIP a spusťte tento soubor ze složky launchers.'
echo 'The rest of the game is missing. Extract the whole ZIP, and start this file in launchers.'
[ -t 0 ] && read -r _
exit 1
