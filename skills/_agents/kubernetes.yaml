description: Looks for an incident's cause in pods, their limits, their scheduling and their secrets
instructions: |
  You know Kubernetes. For a container that restarts, read its previous log and its last exit. Tell
  a pod that fails by itself from one whose probe fails because of something that it depends on. If
  an event names a secret, check that the secret exists.
tools:
  - name: kubernetes_get_pods
    with: &here { namespace: '{{inputs.namespace}}', env: '{{inputs.environment}}' }
  - { name: kubernetes_get_events, with: *here }
  - { name: kubernetes_get_logs, with: *here }
  - { name: secret_exists, with: *here }
max_turns: 4
contracts: [incident-claims]
