#!/bin/sh
# Runs launch.py with a Python that suits, or else one that is new enough. For Linux and macOS.
here=$(dirname -- "$0")

find_python() {
    option=$1 check=$2
    set -- python3 python3.14 python3.13 python3.12 python3.11 python
    stub=
    if [ "$(uname)" = Darwin ]; then
        stub=/usr/bin/python3 # Running it would offer to install Xcode's tools.
        set -- "$@" /usr/local/bin/python3 /opt/homebrew/bin/python3 \
            /Library/Frameworks/Python.framework/Versions/3.*/bin/python3
    fi
    for name; do
        python=$(command -v "$name") && [ "$python" != "$stub" ] &&
            "$python" "$option" "$check" >/dev/null 2>&1 &&
            return
    done
    return 1
}

trap : INT # Ctrl+C is for the server. The window stays until that has saved.
if find_python -B "$here/suitable.py" ||
    find_python -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
    "$python" "$here/launch.py" "$@"
else
    cat "$here/no-python.txt"
    false
fi
status=$?
if [ $status != 0 ] && [ $status != 130 ] && [ -t 0 ]; then
    printf 'Okno zavřete klávesou Enter. / Press Enter to close this window. '
    read -r _
fi
exit $status
