# The learner on one GPU. Its image is the base's, with "-cuda" after the tag. Actors keep the CPU image.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]
patches:
  - target: {kind: StatefulSet, name: learner}
    patch: |
      - {op: add, path: /metadata/annotations/stride-image-suffix, value: cuda}
      - {op: test, path: /spec/template/spec/containers/0/args/3, value: --threads=8}
      - {op: replace, path: /spec/template/spec/containers/0/args/3, value: --device=cuda}
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: "4"}
      - {op: add, path: /spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu, value: 1}
  # The server must be on the learner's node, which a cluster usually keeps for GPU work.
  - target: {name: learner|server, kind: Deployment|StatefulSet}
    patch: |
      - op: add
        path: /spec/template/spec/tolerations
        value: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
replacements:
  - source: {kind: StatefulSet, name: learner, fieldPath: metadata.annotations.stride-image-suffix}
    targets:
      - select: {kind: StatefulSet, name: learner}
        fieldPaths: [spec.template.spec.containers.0.image]
        # An index past the end appends.
        options: {delimiter: "-", index: 1000}
