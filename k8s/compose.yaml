# A fleet without Kubernetes. On the learner's machine:
#   docker compose -f k8s/compose.yaml --profile learner up
# and on every other, with only the actor's certificate folder:
#   LEARNER=that-machine:7600 docker compose -f k8s/compose.yaml --profile actor up
# CERTS is the folder from `stride certs`, and OWNER the user and group that can read its keys.
name: stride

x-stride: &stride
  image: stride
  build: {context: .., dockerfile: k8s/Dockerfile}
  user: ${OWNER:-1000:1000}
  read_only: true
  cap_drop: [ALL]
  restart: on-failure

services:
  learner:
    <<: *stride
    profiles: [learner]
    command: [learner, "${TASK:-x2-fleet}", --out=/data/run, "--listen=0.0.0.0:7600", --certs=/certs, "--metrics=0.0.0.0:9600"]
    ports: ["7600:7600", "127.0.0.1:9600:9600"]
    volumes:
      - {type: bind, source: "${RUNS:-../runs}", target: /data, bind: {create_host_path: false}}
      - ${CERTS:-../certs}/server:/certs:ro
    stop_grace_period: 60s
  actor:
    <<: *stride
    profiles: [learner, actor]
    command: [actor, "--learner=${LEARNER:-learner:7600}", --certs=/certs, "--metrics=0.0.0.0:9600"]
    volumes: ["${CERTS:-../certs}/actor:/certs:ro"]
