# shellcheck shell=bash
# What the scripts share. They source this from the root of the checkout.

# All checkouts share what is slow to fetch or to make. Each reaches it through the link .deps.
deps=${XDG_CACHE_HOME:-$HOME/.cache}/corella-build
if [[ ! -e .deps ]]; then mkdir -p "$deps" && ln -sfn "$deps" .deps; fi
deps=$(realpath .deps)

# Many tests mostly wait.
# shellcheck disable=SC2034 # the scripts use it
side_by_side=$(($(nproc) + 2))

# Runs a command, and says how long it took.
step() {
  local began=$SECONDS
  "$@"
  echo "== $1 ${2:-}: $((SECONDS - began)) s, $SECONDS s in all"
}

# Runs a function unless it has succeeded as it now stands. Its output shows only if it fails.
once() {
  local recipe log=$deps/$1.log
  recipe=$(declare -f "$1")
  (
    flock 9
    if [[ -f $deps/$1.done && $(<"$deps/$1.done") == "$recipe" ]]; then exit; fi
    echo "Preparing $1"
    "$1" >"$log" 2>&1 9>&- & # as a condition, it would run on past its failures
    wait $! || { tail -n 30 "$log" >&2 && exit 1; }
    echo "$recipe" >"$deps/$1.done"
  ) 9>"$deps/$1.lock"
}

# Installs those that are missing.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. If the build fails, install the likes of: $*"
    return
  fi
  local package missing=() as_root=()
  for package; do
    if ! dpkg-query -Wf '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  if ! "${as_root[@]}" apt-get update -q || ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qy --no-install-recommends "${missing[@]}"; then
    echo "That failed. As root, run: apt-get install ${missing[*]}"
    exit 1
  fi
}

conda=$(command -v micromamba mamba conda | head -n 1 || true)

require_conda() {
  [[ -z $conda ]] || return 0
  echo "This needs programs from conda-forge. Install micromamba, mamba or conda, and run it again." >&2
  exit 1
}

# Usage: from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
  rm -rf "${deps:?}/$1"
  "$conda" create -qy -p "$deps/$1" --override-channels -c conda-forge "${@:2}"
}
