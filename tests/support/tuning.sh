#!/usr/bin/env bash
# usage: tuning.sh PROGRAM HOT_KERNEL...
# A program that is run again and again gets variants, times them, and then leaves it at that.
set -euo pipefail

program=$1
shift
hot=("$@")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
export CHIP_MODULE_CACHE_DIR=$folder/cache CHIP_LOGLEVEL=info

fail() { cat "$folder/log" && echo "tuning.sh: $*" >&2 && exit 1; }
run() { env "$@" "$program" >"$folder/log" 2>&1 || fail "the program failed"; }
logged() { grep -qE "$1" "$folder/log"; }

# The stand-in for the driver reads PTX and no machine code.
if [[ -n ${STAND_IN:-} ]]; then
  mkdir "$folder/bin"
  # shellcheck disable=SC2016
  printf '#!/bin/sh\ncp "$2" "$4"\n' >"$folder/bin/ptxas"
  chmod +x "$folder/bin/ptxas"
  export CUDA_HOME=$folder
fi

run HIPSPIRE_SPECIALISE=0
! logged 'variant' || fail "it tunes although that is turned off"
run
logged 'building variants' || fail "a hot kernel got no variants"
! logged 'variants of .*runOnce' || fail "a cold kernel got variants"

cp "$folder/log" "$folder/all"
is_settled() {
  for kernel in "${hot[@]}"; do grep -q "$kernel.* is the fastest" "$folder/all" || return 1; done
  ! logged 'building variants|fastest'
}
until is_settled; do
  ((SECONDS < 300)) || fail "the trials do not end"
  sleep 1
  run
  cat "$folder/log" >>"$folder/all"
  ! logged 'not tuning' || fail "a variant was refused"
done
grep 'fastest' "$folder/all"
