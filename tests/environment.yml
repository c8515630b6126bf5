# Tools that only the tests need.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pytest=9.1.1
  - pytest-xdist=3.8.0
  - numpy=2.5.4
  - gymnasium=1.2.3
  - mypy=1.20.0
  - mujoco-python=3.12.0
  - onnx=1.21.0
  - onnxruntime=1.24.2=*cpu
  - grpcio=1.78.1
  - grpcio-tools=1.78.1
  - grpcurl=1.9.3
  - pyyaml=6.0.3
  - prometheus=2.34.0
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - etcd=3.4.16
  - docker-compose=5.5.1
  - tensorboard=2.20.0
  - setuptools=80.10.2 # TensorBoard imports pkg_resources.
  - wandb=0.25.1
  - playwright-python=1.58.0
  - pexpect=4.9.0
  - zsh=5.9
  - fish=4.6.0
