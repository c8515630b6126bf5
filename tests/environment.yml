# Tools that only the tests need.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytest=9.1.1
  - numpy=2.5.4
  - mujoco-python=3.12.0
  - onnx=1.21.0
  - onnxruntime=1.24.2=*cpu
  - grpcio=1.78.1
  - grpcio-tools=1.78.1
  - grpcurl=1.9.3
