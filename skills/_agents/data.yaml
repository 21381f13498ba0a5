description: Looks for an incident's cause in databases, caches and queues
instructions: |
  You know data stores. Look for pools that have run out, locks, slow queries, lag and full disks.
  Tell a store that is in trouble from a client that misuses a healthy one.
tools:
  - name: elasticsearch_query
    with: { index: 'logs-{{inputs.service}}-*', size: 20, env: '{{inputs.environment}}' }
  - name: datadog_get_metrics
    with: { service: '{{inputs.service}}', env: '{{inputs.environment}}' }
max_turns: 4
contracts: [incident-claims]
