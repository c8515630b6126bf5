# The linters.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - buf=1.66.0
  - ruff=0.16.9
