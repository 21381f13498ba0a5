description: Looks for an incident's cause in DNS, TLS, proxies and the services that are called
instructions: |
  You know networks. Find which peer the failing calls go to, and whether they fail in the name
  lookup, the connection, the handshake or the answer. One failing peer points to that peer, and
  many at once to the path between.
tools:
  - name: elasticsearch_query
    with: { index: 'logs-{{inputs.service}}-*', size: 20, env: '{{inputs.environment}}' }
  - name: datadog_get_metrics
    with: { service: '{{inputs.service}}', env: '{{inputs.environment}}' }
max_turns: 4
contracts: [incident-claims]
