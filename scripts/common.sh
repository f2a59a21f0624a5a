# shellcheck shell=bash
# What the scripts share. Source it; it runs nothing.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
# shellcheck disable=SC2034  # for the scripts that source this file
cache=${XDG_CACHE_HOME:-$HOME/.cache}/offtrace

say() { printf '%s\n' "$*" >&2; }

fail() {
  say "${0##*/}: $*"
  exit 2
}

# Prints the comment at the top of the calling script.
usage() { sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$0"; }

# build PRESET [TARGET...]: configures if need be, and builds. Writes only to standard error.
build() {
  local preset=$1 options=()
  shift
  [[ -z ${OFFTRACE_WERROR:-} ]] || options+=(-DOFFTRACE_WERROR=ON)
  if [[ ! -f $root/build/$preset/build.ninja || ${#options[@]} -gt 0 ]]; then
    cmake -S "$root" --preset "$preset" "${options[@]}" >/dev/null
  fi
  ninja -C "$root/build/$preset" -j "$(nproc)" "$@" 2>&1 |
    sed -u -E '/Entering directory|Re-checking globbed|no work to do/d' >&2
}
