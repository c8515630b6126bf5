# A fleet without Kubernetes. On the learner's machine:
#   docker compose -f k8s/compose.yaml --profile learner up
# and on every other, with only the actor's certificate folder:
#   LEARNER=that-machine:7600 docker compose -f k8s/compose.yaml --profile actor up
# CERTS is the folder from `stride certs`, and OWNER the user and group that can read its keys.
# RUNS is where the run goes. A relative path is from this file's folder.
name: stride

x-stride: &stride
  image: stride
  user: ${OWNER:-1000:1000}
  read_only: true
  cap_drop: [ALL]
  restart: on-failure

services:
  learner:
    <<: *stride
    profiles: [learner]
    pull_policy: never # The actor's service builds the image.
    command: [learner, "${TASK:-x2-fleet}", --out=/data/run, "--listen=0.0.0.0:7600", --certs=/certs, "--metrics=0.0.0.0:9600"]
    ports: ["7600:7600", "127.0.0.1:9600:9600"]
    volumes:
      - {type: bind, source: "${RUNS:-../runs}", target: /data, bind: {create_host_path: false}}
      - {type: bind, source: "${CERTS:-../certs}/server", target: /certs, read_only: true}
    stop_grace_period: 60s
  actor:
    <<: *stride
    profiles: [learner, actor]
    build: {context: .., dockerfile: k8s/Dockerfile}
    command: [actor, "--learner=${LEARNER:-learner:7600}", --certs=/certs, "--metrics=0.0.0.0:9600"]
    volumes: [{type: bind, source: "${CERTS:-../certs}/actor", target: /certs, read_only: true}]
