# The learner on one GPU. Actors keep the CPU image.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches:
  - target: {kind: StatefulSet, name: learner}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/image, value: "stride-cuda:latest"}
      - {op: test, path: /spec/template/spec/containers/0/args/3, value: --threads=8}
      - {op: replace, path: /spec/template/spec/containers/0/args/3, value: --device=cuda}
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: "4"}
      - {op: add, path: /spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu, value: 1}
