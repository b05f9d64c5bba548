# Sourced by other scripts. `use_venv [EXTRA]` puts the project's .venv on PATH, and first makes it and
# installs the project if pyproject.toml has changed since the last time.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

find_python() {
    local python
    for python in "${PYTHON:-python3}" python3.13 python3.12 python3.11 python3.14 python; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$python"
            return
        fi
    done
    echo "cluster-label needs Python 3.11 or later. Install it, or name it in PYTHON." >&2
    return 1
}

use_venv() {
    local venv="$root/.venv" python
    local installed="$venv/installed-${1:-base}.toml"
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        python=$(find_python)
        "$python" -m venv --clear "$venv" >&2
    fi
    # A plain `pip install .` leaves a copy, which would hide later changes to the source.
    if ! cmp -s "$root/pyproject.toml" "$installed" || compgen -G "$venv/lib/*/site-packages/cluster_label" >/dev/null; then
        echo "Installing cluster-label and what it needs into $venv. This takes a minute or two." >&2
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$root${1:+[$1]}" >&2
        cp "$root/pyproject.toml" "$installed"
    fi
    export PATH="$venv/bin:$PATH"
}
