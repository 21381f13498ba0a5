# The playground answers from the first case for a connector that has no settings.
tests:
  - name: with no model, rules give hypotheses from the evidence
    no_model: true
    <<: &asked
      user: { roles: [sre] }
      now: 2026-03-31T03:00:00Z
      inputs: { service: checkout-api, namespace: shop, environment: staging, problem: Orders hang }
    answers: &usual
      history:
        result:
          results:
            - {
                kind: doc,
                title: Pools,
                source: _docs/pools.md,
                date: '2025-01-05',
                labels: [stale],
                excerpt: Roll back first.,
              }
          summary: 1 of 1 doc matched. There are no earlier runs to search.
          truncated: false
      logs: &errors
        result:
          hits:
            - { level: ERROR, message: No free database connection after 5000 ms }
            - { level: ERROR, message: Payment gateway answered 502 }
            - { level: ERROR, message: No free database connection after 5012 ms }
            - { level: ERROR, message: No free database connection after 5003 ms }
          total: 4
          truncated: false
          incomplete: null
      deployments: &release
        result:
          deployments:
            - id: 1
              sha: 9fceb02
              ref: v2.14.0
              environment: staging
              description: null
              creator: deploy-bot
              created_at: '2026-03-31T02:41:00Z'
              status: success
              status_at: '2026-03-31T02:44:00Z'
              log_url: null
          truncated: false
          since: '2026-03-30T21:00:00Z'
      metrics:
        result:
          series:
            - {
                metric: postgresql.connections,
                unit: null,
                points: 60,
                min: 22,
                max: 100,
                avg: 46,
                first: 22,
                last: 100,
                max_at: '2026-03-31T02:50:00Z',
              }
          no_data: []
          start: '2026-03-31T02:00:00Z'
          end: '2026-03-31T03:00:00Z'
      workload:
        result:
          pods:
            - &pod
              name: checkout-api-6d5f7-x2x9k
              phase: Running
              ready: false
              restarts: 3
              problem: CrashLoopBackOff
              node: node-1
              created_at: '2026-03-31T02:43:00Z'
              containers:
                - name: app
                  image: checkout-api:2.14.0
                  ready: false
                  restarts: 3
                  reason: CrashLoopBackOff
                  message: null
                  last_exit: { code: 1, reason: Error, at: '2026-03-31T02:58:00Z' }
          total: 1
          truncated: false
          note: null
      cluster:
        result:
          events:
            - {
                time: '2026-03-31T02:57:00Z',
                type: Warning,
                reason: Unhealthy,
                kind: Pod,
                name: checkout-api-6d5f7-x2x9k,
                message: Liveness probe failed,
                count: 9,
              }
          total: 1
          truncated: false
          note: null
    expect:
      status: completed
      calls:
        - { step: history, arguments: { query: checkout-api Orders hang } }
        - { step: logs, arguments: { index: logs-checkout-api-*, env: staging } }
        - deployments
        - metrics
        - { step: workload, arguments: { namespace: shop, prefix: checkout-api } }
        - cluster
      outputs:
        agents: [application, data, kubernetes, network]
        report:
          $contains:
            - '**[hypothesis]** A recent release brought the fault. (by rule; E3)'
            - its connections have run out. (by rule; E1, E4)
            - 'E1: 3 × No free database connection'
            - '**[stale]**'
            - Other services that share the store may fail too. (by rule; E1, E4)
            - written without a model
          $lacks: [Not checked, '[inferred]']

  - name: four agents find several causes, and disagree on one
    <<: *asked
    answers:
      <<: *usual
      application:
        result:
          <<: &nothing { causes: [], rejected: [], risks: [], actions: [] }
          causes:
            - &claim {
                topic: release,
                text: The release leaks.,
                certainty: confirmed,
                evidence: [E3],
                looked_up: '',
              }
          actions: [Roll back.]
      kubernetes:
        result:
          <<: *nothing
          rejected: [{ <<: *claim, topic: pods, text: Memory is not short., evidence: [E5] }]
          risks: [{ <<: *claim, text: More pods may fail., evidence: [], looked_up: two are slow }]
      network:
        result:
          <<: *nothing
          causes: [{ <<: *claim, topic: network, text: DNS is down., evidence: [E99] }]
      data:
        result:
          <<: *nothing
          causes: [{ <<: *claim, topic: data store, text: The pool is full., evidence: [E1, E4] }]
          rejected: [{ <<: *claim, text: The rise is older than the release., evidence: [E4] }]
    expect:
      status: completed
      outputs:
        report:
          $contains:
            - 1. **[confirmed]** The pool is full. (data agent; E1, E4)
            # Contested, and so no longer confirmed.
            - 2. **[inferred]** The release leaks.
            # It cites evidence that does not exist.
            - 3. **[hypothesis]** DNS is down. (network agent)
            - the application agent says “The release leaks.” and the data agent says “The rise is older
            - '**[confirmed]** Memory is not short.'
            - '**[inferred]** More pods may fail. (kubernetes agent; it looked up: two are slow)'
            - Roll back.
          $lacks: without a model

  - name: agents look further, but not in another namespace, and one runs out of turns
    <<: *asked
    answers:
      <<: *usual
      application:
        - tools:
            - { tool: elasticsearch_query, <<: *errors }
            - { tool: github_list_deployments, <<: *release }
        - result: *nothing
      kubernetes:
        - tools:
            - { tool: secret_exists, arguments: { name: db, namespace: billing } }
            - { tool: secret_exists, arguments: { name: db }, result: { exists: true, note: null } }
        - result:
            <<: *nothing
            rejected: [{ <<: *claim, text: No secret is missing., evidence: [], looked_up: db }]
      network: { result: *nothing }
      data:
        - times: 3
          tools: [{ tool: elasticsearch_query, <<: *errors }]
        - result: *nothing
    expect:
      status: completed
      outputs:
        report:
          $contains:
            - '**[inferred]** No secret is missing.'
            - The data agent reached a limit

  - name: four agents that use every call they have stay under the limit of 60 a minute
    <<: *asked
    answers:
      <<: *usual
      # A share is ten calls: two turns, seven tools and the conclusion.
      application: &busy
        - tools: [&search { tool: elasticsearch_query, <<: *errors }, *search, *search, *search]
        - tools: [*search, *search, *search, { tool: elasticsearch_query }]
        - result: *nothing
      network: *busy
      data: *busy
      kubernetes:
        - tools:
            - &ask {
                tool: secret_exists,
                arguments: { name: db },
                result: { exists: true, note: null },
              }
            - *ask
            - *ask
            - *ask
        - tools: [*ask, *ask, *ask, { tool: secret_exists, arguments: { name: db } }]
        - result: *nothing
    expect:
      status: completed
      outputs:
        report:
          $contains: [The application agent reached a limit, The kubernetes agent reached a limit]

  - name: with no evidence and no history, it says so and asks no agent
    <<: *asked
    answers: &quiet
      history: { result: { results: [], summary: There are no docs to search., truncated: false } }
      logs: { result: { hits: [], total: 0, truncated: false, incomplete: null } }
      deployments: { result: { deployments: [], truncated: false, since: '2026-03-30T21:00:00Z' } }
      metrics:
        {
          result:
            { series: [], no_data: [], start: '2026-03-31T02:00:00Z', end: '2026-03-31T03:00:00Z' },
        }
      workload:
        result:
          pods: [{ <<: *pod, ready: true, problem: null, restarts: 0, containers: [] }]
          total: 1
          truncated: false
          note: null
      cluster: { result: { events: [], total: 0, truncated: false, note: null } }
    expect:
      status: completed
      calls: [history, logs, deployments, metrics, workload, cluster]
      outputs:
        report:
          $contains:
            - no agent was asked
            - No past incident or runbook was found.
            - '### Conclusion'
            - '### Evidence'
            - '### Risks'
            - '### Actions'

  - name: evidence in one field gets a second opinion, and an agent that is down is answered by rule
    <<: *asked
    answers:
      <<: *quiet
      deployments: *release
      application: { error: unavailable }
      kubernetes: { result: *nothing }
    expect:
      status: completed
      outputs:
        agents: [application, kubernetes]
        report: { $contains: ['(by rule; E1)', 'These agents gave no answer: application.'] }

  - name: a service that is down is a gap, and the rest is still weighed
    no_model: true
    <<: *asked
    answers:
      <<: *quiet
      history: { error: failed }
      logs: *errors
      workload: { error: unavailable }
      cluster: { error: not_found, message: There is no such namespace. }
    expect:
      status: completed
      outputs:
        agents: [data, network]
        report:
          $contains:
            - could not be searched
            - 'Pods: The service cannot be reached.'
            - 'Events: There is no such namespace.'
          $lacks: No past incident

  - name: with every service down and no namespace, it never says that all is well
    user: { roles: [sre] }
    inputs: { service: checkout-api }
    answers:
      history: { error: failed }
      logs: { error: unavailable }
      deployments: { error: timeout }
      metrics: { error: unavailable }
    expect:
      status: completed
      calls: [history, logs, deployments, metrics]
      outputs:
        report:
          $contains:
            [no agent was asked, 'Logs: The service cannot', 'Pods: no namespace was given.']
