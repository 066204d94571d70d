# kubectl apply -k deploy   (first make the Secret: see docs/deployment.md)
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - kubernetes/gateway.yaml
  - kubernetes/scaling.yaml
  # - kubernetes/monitor.yaml   # with the Prometheus Operator
images:
  - name: hallucibot-guard
    newName: hallucibot-guard   # put your registry before it
    newTag: "0.1.0"
configMapGenerator:
  - name: hallucibot
    files: [config/hallucibot.yaml]
generatorOptions:
  disableNameSuffixHash: true   # running pods reload it
