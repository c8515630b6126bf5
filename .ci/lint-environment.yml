# The linters.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - clang-22=22.1.0 # For its builtin headers.
  - buf=1.66.0
  - ruff=0.16.9
