# The playground answers from the first case for a connector that has no settings.
tests:
  - name: a deployment, errors and rising connections, with no model
    no_model: true
    alert: &alert
      source: alertmanager
      title: HighErrorRate checkout-api
      labels: { service: checkout-api, env: staging, namespace: shop, severity: error }
    answers: &usual
      page: {}
      logs:
        result:
          hits:
            - { level: ERROR, message: No free database connection after 5000 ms }
            - { level: ERROR, message: Payment gateway answered 502 }
            - { level: ERROR, message: No free database connection after 5012 ms }
            - { level: ERROR, message: No free database connection after 5003 ms }
          total: 4
          truncated: false
          incomplete: null
      deployments:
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
            - &cpu {
                metric: system.cpu.user,
                unit: null,
                points: 30,
                min: 30,
                max: 41,
                avg: 35,
                first: 34,
                last: 38,
                max_at: '2026-03-31T02:50:00Z',
              }
            - {
                <<: *cpu,
                metric: postgresql.connections,
                min: 22,
                max: 100,
                avg: 70,
                first: 22,
                last: 100,
              }
          no_data: []
          start: '2026-03-31T02:30:00Z'
          end: '2026-03-31T03:00:00Z'
      post: {}
    expect:
      status: completed
      calls:
        - step: page
          arguments:
            { title: HighErrorRate checkout-api, severity: error, assigned_to: oncall-checkout-api }
        - { step: logs, arguments: { index: logs-checkout-api-*, env: staging } }
        - { step: deployments, arguments: { repository: your-org/checkout-api } }
        - metrics
        - { step: post, arguments: { channel: '#incidents' } }
      outputs:
        report:
          $contains:
            - The on-call has been paged.
            - 3 × No free database connection
            - 'A recent change: v2.14.0'
            - postgresql.connections rose by half or more
            - written without a model
          $lacks: Not checked

  - name: the model ranks the causes, after the page has gone
    alert: *alert
    answers:
      <<: *usual
      analyse:
        result: |
          ### Likely causes
          1. It is the pool. Connections rose from 22 to 100 after v2.14.0 went out at 02:41.
          ### Check next
          - The pool's size.
          ### Actions
          - Roll back.
        usage: { input_tokens: 900, output_tokens: 60 }
    expect:
      status: completed
      calls:
        - page
        - logs
        - deployments
        - metrics
        - { step: analyse, arguments: { prompt: { $contains: [v2.14.0, Payment gateway] } } }
        - post
      outputs: { report: { $contains: It is the pool., $lacks: without a model } }

  - name: with every service down, it says so, and never says that there are no errors
    alert: *alert
    answers:
      page: { error: unavailable, times: 3 }
      logs: { error: not_found, message: There is no such index. }
      deployments: { error: timeout }
      metrics: { error: unavailable }
      analyse: { error: unavailable }
      post: {}
    expect:
      status: completed
      outputs:
        report:
          $contains:
            - Nobody has been paged.
            - 'Logs: There is no such index.'
            - 'Deployments: The service did not answer in time.'
            - 'Metrics: The service cannot be reached.'
            - Nothing that could be looked up points to a cause.
          $lacks: 0 errors

  - name: a service name that would widen the search is not used, and the page still goes
    no_model: true
    alert: { title: Trouble, labels: { service: '*,secrets' } }
    answers: { page: {}, post: {} }
    expect:
      status: completed
      calls: [page, post]
      outputs: { report: { $contains: 'Logs: the alert names no service.' } }

  - name: a card from the paging service is not paged again
    no_model: true
    alert: { source: pagerduty, title: Checkout is down }
    answers: { post: {} }
    expect: { status: completed, calls: [post] }

  - name: a service that is only in the title is used, and called an assumption
    no_model: true
    alert: { source: alertmanager, title: '[FIRING:1] HighErrorRate basket-api (prod critical)' }
    answers: *usual
    expect:
      status: completed
      outputs: { service: basket-api, report: { $contains: basket-api is assumed from its title } }

  - name: a person can start it
    user: { roles: [sre] }
    no_model: true
    inputs: { service: checkout-api, problem: Orders hang }
    answers: *usual
    expect:
      status: completed
      outputs: { report: { $contains: '## Orders hang' } }
