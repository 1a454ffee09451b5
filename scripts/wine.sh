#!/bin/sh
# Runs the quick tests with conda-forge's Windows Python and PyPI's Windows wheels, under Wine.
#
#   scripts/wine.sh                                            the quick tests
#   scripts/wine.sh -m pytest tests/cli                        other arguments are Python's
#   scripts/wine.sh -m catreport run configs/factorial.yaml
#
# It needs Debian's wine64 and binutils, micromamba, and the .venv and fonts of `make test`. It writes in .venv-wine.
set -eu
cd "$(dirname "$0")/.."
tools=$PWD/.venv/bin
home=$PWD/.venv-wine
python=$home/python
copy=$home/source
export WINEPREFIX="$home/prefix" WINEDEBUG=-all
wine=/usr/lib/wine/wine64
# Wine's C runtime lacks functions that numpy calls, so this takes Microsoft's, which comes with Python. Its WMI
# crashes the module `platform`, which can do without.
export WINEDLLOVERRIDES="ucrtbase=n,b;wbemprox,mscoree,mshtml="
unset PYTHONDONTWRITEBYTECODE

if [ ! -e "$python/bcryptprimitives.dll" ]; then
    micromamba create --quiet --yes --platform win-64 --prefix "$python" --channel conda-forge 'python>=3.14'
    $wine winecfg -v win10
    find /usr/share/fonts \( -name 'Liberation*.ttf' -o -name 'DejaVu*.ttf' \) -exec cp {} "$WINEPREFIX/drive_c/windows/Fonts" \;
    # Wine 8 crashes in this function, which shutil can do without.
    echo 'import _winapi; del _winapi.CopyFile2' >"$python/Lib/site-packages/sitecustomize.py"
    # Wheels written in Rust ask for random bytes by a name that Wine 8 does not know. This library only passes it on.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$home/random.def"
    ld -m i386pep --shared --entry 0 -o "$python/bcryptprimitives.dll" "$home/random.def"
fi
version=$(basename "$python"/conda-meta/python-3.*.json | sed -E 's/python-(3\.[0-9]+).*/\1/')

rm -rf "$copy"
mkdir "$copy"
git ls-files -z --cached --others --exclude-standard | xargs -0 cp --parents --target-directory "$copy"
if [ "$version" = 3.14 ]; then
    echo "conda-forge offers only Python 3.14 for Windows, so this runs a copy whose imports are not lazy." >&2
    "$tools/python" scripts/rewrite-for-3.14.py "$copy"
    sed -i 's/^requires-python = .*/requires-python = ">=3.14"/' "$copy/pyproject.toml"
    export PYTEST_ADDOPTS="--ignore tests/publish/test_lazy_imports.py \
        --deselect tests/config/test_loading.py::test_configs_and_samples_need_no_data_library"
    export PYTHONUTF8=1                                # as 3.15 has it
    export PYTHONWARNINGS=ignore::RuntimeWarning:runpy # that the package has imported the worker already
fi
cd "$copy"
"$tools/uv" pip install --quiet --python "$tools/python" --target "$python/Lib/site-packages" \
    --python-platform windows --python-version "$version" --reinstall-package catreport '.[test]'

[ $# -gt 0 ] || set -- -m pytest -m quick
exec $wine "$python/python.exe" "$@"
