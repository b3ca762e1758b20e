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

# install_environment FILE SIZE: sets $prefix to an environment that holds what FILE lists, with a LibTorch for NVIDIA
# GPUs if MORPHFLOW_CUDA is 1. It is named after the list, so checkouts share it, and an edit to the file cannot break an
# older build.
install_environment() {
  local program list=$1 size=$2
  mkdir -p "$home"
  if [[ ${MORPHFLOW_CUDA:-0} == 1 ]]; then
    list=$home/cuda.yml size="$2, and 7 GB for CUDA"
    sed 's/cpu_mkl\*/cuda*\n  - cuda-cudart-dev\n  - cuda-crt-dev_linux-64/' "$1" >"$list"
    # A login node has no driver for the installer to find. Any driver for CUDA 12 runs these packages.
    command -v nvidia-smi >/dev/null || export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-12.9}
  fi
  prefix=$home/env-$(sha256sum <"$list" | cut -c1-12)
  [[ -e $prefix/.complete ]] && return
  echo "Installing the conda-forge packages of ${1#"$root"/} (about $size) into $prefix" >&2
  rm -rf "$prefix"
  program=$(installer)
  # With --quiet, micromamba would not say why it failed.
  if ! CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$program" env create --prefix "$prefix" --file "$list" &>"$prefix.log"; then
    tail -n 40 "$prefix.log" >&2
    return 1
  fi
  touch "$prefix/.complete"
}

use_build_tools() {
  install_environment "$root/environment.yml" "5 GB"
  export PATH=$prefix/bin:$PATH
  export CCACHE_DIR=$home/ccache CCACHE_BASEDIR=$root
}
