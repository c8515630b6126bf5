# From the repository's root: docker build -f k8s/Dockerfile -t stride .
# For the GPU learner, add --build-arg ENVIRONMENT=environment-cuda.yml -t stride:latest-cuda
FROM mambaorg/micromamba:2.3.3 AS build
ARG ENVIRONMENT=environment.yml
USER root
WORKDIR /source
COPY ${ENVIRONMENT} environment.yml
RUN CONDA_OVERRIDE_CUDA=12.9 micromamba env create --yes --prefix /opt/stride --file environment.yml
ENV PATH=/opt/stride/bin:$PATH
COPY . .
RUN cmake -S . -B /build -G Ninja -DCMAKE_PREFIX_PATH=/opt/stride -DCMAKE_INSTALL_PREFIX=/opt/stride \
      -DCMAKE_CXX_COMPILER=g++ -DSTRIDE_TESTS=OFF -DSTRIDE_PYTHON=OFF \
    && cmake --build /build && cmake --install /build && mkdir -p /opt/stride/targets

FROM debian:13-slim
COPY --from=build /opt/stride/bin/stride /opt/stride/bin/
COPY --from=build /opt/stride/lib /opt/stride/lib
# CUDA's libraries in lib/ are links into this folder, which is otherwise empty.
COPY --from=build /opt/stride/targets /opt/stride/targets
COPY --from=build /opt/stride/share/stride /opt/stride/share/stride
RUN install -d -o 10001 -g 10001 /data
ENV PATH=/opt/stride/bin:$PATH
USER 10001:10001
WORKDIR /data
# No shell, which would swallow SIGTERM.
ENTRYPOINT ["stride"]
