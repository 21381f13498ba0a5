# The bot holds no cluster credentials: a CI job does the restart. That workflow takes the inputs
# below and "skillrail_id", which it must show in its run-name to be found again after a crash.
name: restart-deployment
description: Restart a Kubernetes deployment through a CI job
version: 1.0.0
emoji: ':arrows_counterclockwise:'
permissions: [sre, admin]
on_failure: '#incidents'

inputs:
  - { name: deployment, label: Deployment, required: true, pattern: &name '[a-z0-9][a-z0-9.-]*' }
  - { name: namespace, label: Namespace, required: true, pattern: *name }
  - { name: environment, label: Environment, required: true, pattern: *name }

concurrency:
  key: restart:{{inputs.environment}}/{{inputs.namespace}}/{{inputs.deployment}}

steps:
  - id: restart
    description: Run the restart job
    action: github_dispatch_workflow
    inputs:
      repository: your-org/operations
      workflow: restart.yml
      inputs:
        deployment: '{{inputs.deployment}}'
        namespace: '{{inputs.namespace}}'
        environment: '{{inputs.environment}}'
      correlation_input: skillrail_id
      wait: 8m
      env: '{{inputs.environment}}'
    timeout: 9m
    outputs: [finished, succeeded, url]

  - id: unfinished
    description: Stop if the job has not ended
    if: not finished
    action: stop
    status: failed
    message: The job has not been seen to end, so the restart is not confirmed. {{url}}

  - id: failed
    description: Stop if it failed
    if: not succeeded
    action: stop
    status: failed
    message: The job that restarts {{inputs.namespace}}/{{inputs.deployment}} failed. {{url}}

  - id: result
    description: Report the result
    action: render
    template: Restarted **{{inputs.namespace}}/{{inputs.deployment}}** in {{inputs.environment}}. {{url}}
    outputs: [result]

constraints:
  max_execution_time: 10m
  max_cost_usd: 0
  max_api_calls: 3
  allowed_tools: [github_dispatch_workflow]
