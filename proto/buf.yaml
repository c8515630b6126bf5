version: v2
lint:
  use:
    - STANDARD
  # A standard service, whose names are not ours to choose.
  ignore:
    - grpc
