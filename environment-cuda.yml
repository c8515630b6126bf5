# environment.yml with conda-forge's CUDA build of LibTorch, and the older libraries that it needs.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler=2.0.0
  - gxx=15.3.0
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - libtorch=2.10.0=cuda129_mkl*
  - onednn=3.13.4
  - libmujoco=3.12.0
  - libgrpc=1.80.0
  - libprotobuf=6.33.5
  - libabseil=20260107
  - onnx=1.21.0
  - openssl=3.6.5
  - cli11=2.7.2
  - yaml-cpp=0.8.0
  - indicators=2.3
  - nlohmann_json=3.12.0
  - prometheus-cpp=1.3.0
  - tinyxml2=11.0.0
  - eigen=5.0.1
  - glfw=3.5.1
  - cpp-httplib=0.43.2
  - nodejs=26.2.0
  - zlib=1.3.2
  - gtest=1.18.0
