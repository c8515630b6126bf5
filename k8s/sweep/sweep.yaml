# Every pod writes its own run here, and the last to end reads them all.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: sweeps}
spec:
  accessModes: [ReadWriteMany]
  resources: {requests: {storage: 10Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: sweep}
spec:
  completionMode: Indexed
  # The sweep's variants times its seeds.
  completions: 12
  parallelism: 12
  # A pod that is started again resumes its run.
  backoffLimitPerIndex: 3
  podReplacementPolicy: Failed
  podFailurePolicy:
    rules:
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
      - {action: FailIndex, onExitCodes: {operator: In, values: [2]}} # Bad input.
  template:
    metadata: {labels: {app: sweep}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      securityContext:
        {runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001, fsGroup: 10001,
         fsGroupChangePolicy: OnRootMismatch, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: sweep
          image: stride
          command: [stride]
          args: [sweep, push-curriculum, --out=/data/push-curriculum, --index=$(INDEX)]
          env:
            - name: INDEX
              valueFrom: {fieldRef: {fieldPath: "metadata.annotations['batch.kubernetes.io/job-completion-index']"}}
          # A run uses as many cores as its limit.
          resources: {limits: {cpu: "2", memory: 2Gi}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: sweeps, mountPath: /data}]
      volumes:
        - {name: sweeps, persistentVolumeClaim: {claimName: sweeps}}
