#!/usr/bin/env bash
# usage: specialising.sh PROGRAM. Later runs of a program find its hot kernels' variants on disk.
set -euo pipefail

CHIP_MODULE_CACHE_DIR=$(mktemp -d)
trap 'rm -rf "$CHIP_MODULE_CACHE_DIR"' EXIT
export CHIP_MODULE_CACHE_DIR CHIP_LOGLEVEL=info
count_variants() { "$@" 2>&1 | awk '/info: specialised/ { n++ } END { print n + 0 }'; }

[[ $(count_variants env HIPSPIRE_SPECIALISE=never "$1") == 0 ]]
# An exit drops the builds that have not begun. One of the four variants divides by zero.
for _ in 1 2 3 4 5; do variants=$(count_variants "$1"); done
echo "$variants variants"
[[ $variants == 3 ]]
