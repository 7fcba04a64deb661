# clang-tidy for ./dev lint. From version 22 on it skips the system's headers, which makes it several
# times as fast as the toolchain's.
name: hipspire-lint
channels:
  - conda-forge
dependencies:
  - clang-tools=22.1.0
  - clang-22=22.1.0
