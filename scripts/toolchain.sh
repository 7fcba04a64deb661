# shellcheck shell=bash
# Installs conda environments for ./dev. They live outside the checkout, one for each version of
# an environment file, because compiled programs keep using their libraries.

toolchains=${HIPSPIRE_TOOLCHAINS:-${XDG_CACHE_HOME:-$HOME/.cache}/hipspire/toolchains}

say() { echo "dev: $*" >&2; }
fail() { say "$@" && exit 2; }

create_environment() {
  local file=$1 prefix=$2
  if command -v micromamba >/dev/null; then
    micromamba create --yes --prefix "$prefix" --file "$file"
  elif command -v mamba >/dev/null; then
    mamba env create --yes --prefix "$prefix" --file "$file"
  elif command -v conda >/dev/null; then
    conda env create --yes --prefix "$prefix" --file "$file"
  else
    fail "the toolchain comes from conda-forge, so install micromamba, mamba or conda first." \
      "micromamba is one file and needs no root: https://mamba.readthedocs.io"
  fi
}

# Installs the environment that a file describes, unless it is there, and sets $environment.
provide_environment() {
  local file=$1
  environment=$toolchains/$(basename "$file" .yml)-$(sha256sum <"$file" | cut -c1-10)
  [[ -f $environment/.complete ]] && return
  mkdir -p "$toolchains"
  (
    flock 9
    [[ -f $environment/.complete ]] && exit
    say "installing $(basename "$file") into $environment"
    # What an interrupted run downloaded stays in the package cache; only the linking is redone.
    rm -rf "$environment"
    create_environment "$file" "$environment" >&2 9>&-
    touch "$environment/.complete"
  ) 9>"$environment.lock"
}
