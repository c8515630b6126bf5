# A sweep, with a pod for each run. It needs no secret, and nothing from ../base but the namespace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: stride
resources: [sweep.yaml]
images:
  - {name: stride, newName: stride, newTag: latest}
