# `./run package` builds these. It pins every name under `host` to environment.yml's version.
context:
  version: 0.1.0
  configure: cmake -S . -B build/package -G Ninja -DCMAKE_BUILD_TYPE=Release -DSTRIDE_TESTS=OFF

recipe:
  name: stride
  version: ${{ version }}

source:
  path: ..

outputs:
  - package:
      name: stride-robot
    build:
      script:
        - ${{ configure }} $CMAKE_ARGS -DSTRIDE_TRAINING=OFF
        - cmake --build build/package --parallel $CPU_COUNT
        - cmake --install build/package --component robot
    requirements:
      build: ["${{ compiler('cxx') }}", "${{ stdlib('c') }}", cmake, ninja, libprotobuf, libgrpc]
      host: [libabseil, libprotobuf, libgrpc, libhwy, openssl]
      # Only stride::robot_online needs gRPC.
      ignore_run_exports:
        by_name: [libgrpc]
      run_constraints: ["${{ pin_compatible('libgrpc', upper_bound='x.x') }}"]
    tests:
      - files:
          source: [deploy/examples/, configs/policies/x2-robust.policy]
        requirements:
          run: [gxx, cmake, ninja]
        script:
          - cmake -S deploy/examples -B example -G Ninja -DCMAKE_PREFIX_PATH=$PREFIX -DCMAKE_CXX_COMPILER=g++
          - cmake --build example
          - timeout --preserve-status 3 example/my_robot configs/policies/x2-robust.policy --robot my-robot --interface none | grep passive
    about:
      summary: Runs a Stride walking policy on a robot

  - package:
      name: stride
    build:
      script:
        - ${{ configure }} $CMAKE_ARGS -DSTRIDE_PYTHON=OFF
        - cmake --build build/package --target stride --parallel $CPU_COUNT
        - cmake --install build/package --component stride
    requirements:
      build: ["${{ compiler('cxx') }}", "${{ stdlib('c') }}", cmake, ninja, nodejs, libprotobuf, libgrpc]
      host:
        [libtorch, onednn, libmujoco, libgrpc, libprotobuf, libabseil, libhwy, libonnx, openssl, cli11, yaml-cpp,
         indicators, nlohmann_json, prometheus-cpp, tinyxml2, assimp, libiconv, eigen, glfw, cpp-httplib, zlib, zstd]
      run: ["libtorch * cpu*"]
    tests:
      - script:
          - stride train --steps 1500000 --out run | grep 'The robot walks'
          - stride eval x2-robust --episodes 2 --quick
          - stride report run
    about:
      summary: Trains walking policies for bipeds, and serves them to robots

  - package:
      name: stride-python
    build:
      script:
        - ${{ configure }} $CMAKE_ARGS -DSTRIDE_PYTHON=ON -DPython_EXECUTABLE=$PYTHON
        - cmake --build build/package --target stride_python --parallel $CPU_COUNT
        - cmake --install build/package --component python
      python:
        version_independent: true
    requirements:
      build: ["${{ compiler('cxx') }}", "${{ stdlib('c') }}", cmake, ninja, nodejs, libprotobuf, libgrpc]
      host:
        [libtorch, onednn, libmujoco, libgrpc, libprotobuf, libabseil, libhwy, libonnx, openssl, cli11, yaml-cpp,
         indicators, nlohmann_json, prometheus-cpp, tinyxml2, assimp, libiconv, eigen, glfw, cpp-httplib, zlib, zstd, python, nanobind]
      # CMake looks for these, but the module links none of them.
      ignore_run_exports:
        from_package: [libtorch, onednn, libgrpc, libonnx, prometheus-cpp, glfw, cpp-httplib, zlib, zstd, python]
      run: ["python >=3.12", "gymnasium >=1.1", numpy]
    tests:
      - script:
          - python -c 'import stride; assert stride.Policy("x2-walk").evaluate(episodes=2)["walks"]'
    about:
      summary: Stride's simulated bipeds as Gymnasium environments, and its policies, from Python
