# shellcheck shell=bash
# Sourced by the scripts beside it: finds the checkout, and installs conda environments into the user's cache folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
home=${XDG_CACHE_HOME:-$HOME/.cache}/morphflow-build

# Prints the path of micromamba, mamba or conda, getting the first from its makers if there is none.
installer() {
  command -v micromamba || command -v mamba || command -v conda && return
  local program=$home/micromamba platform=linux-64
  if [[ ! -x $program ]]; then
    [[ $(uname -m) == aarch64 ]] && platform=linux-aarch64
    echo "Downloading micromamba to $program" >&2
    curl -fsSL -o "$program.part" \
      "https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform" || return
    chmod +x "$program.part"
    mv "$program.part" "$program"
  fi
  echo "$program"
}

# PyTorch's own package, which runs on NVIDIA GPUs too. conda-forge has none for CUDA that installs beside OpenCV 5.
torch_wheel='torch==2.16.*'

# install_environment FILE SIZE [WHEEL ...]: sets $prefix to an environment that holds what FILE lists, and the wheels.
# It is named after these, so checkouts share it, and an edit to the file cannot break an older build.
install_environment() {
  local lock list=$1 size=$2
  shift 2
  prefix=$home/env-$({ cat "$list" && printf %s "$*"; } | sha256sum | cut -c1-12)
  [[ -e $prefix/.complete ]] && return
  mkdir -p "$home"
  # Another checkout may be installing the same.
  exec {lock}>"$prefix.lock"
  flock "$lock"
  [[ -e $prefix/.complete ]] || fill_environment "$@"
  exec {lock}>&-
}

fill_environment() {
  local program
  echo "Installing about $size of packages into $prefix" >&2
  rm -rf "$prefix"
  program=$(installer)
  # Without PIP_NO_DEPS, the list's pip packages would replace NumPy with an older one. With --quiet, micromamba would
  # not say why it failed.
  if ! PIP_NO_DEPS=1 CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$program" env create --prefix "$prefix" --file "$list" &>"$prefix.log"; then
    tail -n 40 "$prefix.log" >&2
    return 1
  fi
  (($# == 0)) || "$prefix/bin/python" -m pip install --quiet --no-warn-conflicts "$@" >&2
  touch "$prefix/.complete"
}

use_build_tools() {
  if [[ ${MORPHFLOW_CUDA:-0} == 1 ]]; then
    mkdir -p "$home"
    grep -v libtorch "$root/environment.yml" >"$home/cuda.yml"
    install_environment "$home/cuda.yml" "10 GB" "$torch_wheel" 'cuda-toolkit[crt]'
  else
    install_environment "$root/environment.yml" "5 GB"
  fi
  export PATH=$prefix/bin:$PATH
  export CCACHE_DIR=$home/ccache CCACHE_BASEDIR=$root
}
