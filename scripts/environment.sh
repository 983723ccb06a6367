# Sourced by the scripts beside it. `prepare EXTRA` makes or updates .venv, with only Python.

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
venv=${HUSHROOM_VENV:-$root/.venv}

find_python() {
    for candidate in ${PYTHON:-} python3 python3.14 python3.13 python3.12 python3.11 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "Hushroom needs Python 3.11 or newer. Install it, or set PYTHON to its path." >&2
    return 1
}

is_prepared() {
    # The stamp holds the checkout's path too, because a moved .venv points at the old one.
    stamp=$venv/hushroom-${1:-base}.stamp
    wanted="$root $(cksum <"$root/pyproject.toml")"
    [ -x "$venv/bin/python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$wanted" ]
}

prepare() {
    is_prepared "$1" && return
    python=$(find_python) || exit 1
    echo "Installing Hushroom${1:+ with its extra \"$1\"} into $venv. This happens once." >&2
    "$python" "$root/scripts/install.py" "$venv" "$root${1:+[$1]}" "$stamp" "$wanted" >&2 || exit 1
}
