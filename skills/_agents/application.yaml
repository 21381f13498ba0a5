description: Looks for an incident's cause in the service's own code, releases and settings
instructions: |
  You know applications. Find when the errors began, and whether a release or a change of settings
  came just before. Errors that are older than a release speak against it.
tools:
  - name: elasticsearch_query
    with: { index: 'logs-{{inputs.service}}-*', size: 20, env: '{{inputs.environment}}' }
  - name: github_list_deployments
    with: { repository: 'your-org/{{inputs.service}}', env: '{{inputs.environment}}' }
max_turns: 4
contracts: [incident-claims]
