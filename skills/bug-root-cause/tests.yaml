# The playground answers from the first case for a connector that has no settings.
tests:
  - name: a changed file that the errors name comes first, with no model
    user: &user { roles: [engineer] }
    inputs: { ticket: 'https://example.atlassian.net/browse/shop-481?focusedCommentId=1' }
    no_model: true
    answers: &usual
      ticket:
        result:
          issue: &issue
            key: SHOP-481
            url: https://example.atlassian.net/browse/SHOP-481
            summary: Checkout fails with a coupon
            description: Paying gives an error page when a coupon is applied.
            type: Bug
            status: To Do
            priority: High
            assignee: null
            labels: []
            components: [checkout-api]
            created_at: '2026-03-31T09:00:00Z'
            comments: []
          truncated: false
      logs:
        result:
          hits:
            - { message: 'TypeError in order 1207: rate is undefined', stack: at discount.js:42 }
            - { message: Payment gateway answered 502 }
            - { message: 'TypeError in order 1188: rate is undefined', stack: at discount.js:42 }
          total: 3
          truncated: false
          incomplete: null
      history:
        result:
          deployments:
            - &release
              id: 3
              sha: c3d9a41
              ref: v2.15.0
              environment: production
              description: null
              creator: deploy-bot
              created_at: '2026-03-31T11:00:00Z'
              status: success
              status_at: null
              log_url: null
            - {
                <<: *release,
                sha: 9fceb02,
                ref: v2.14.0,
                status: inactive,
                created_at: '2026-03-31T02:41:00Z',
              }
            - {
                <<: *release,
                sha: 77b01aa,
                ref: v2.13.1,
                status: failure,
                created_at: '2026-03-28T10:00:00Z',
              }
            - {
                <<: *release,
                sha: 4b825dc,
                ref: v2.13.0,
                status: inactive,
                created_at: '2026-03-24T10:00:00Z',
              }
          truncated: false
          since: '2026-03-17T09:00:00Z'
      changes:
        result: &changes
          status: ahead
          ahead_by: 2
          behind_by: 0
          commits:
            - { sha: a1b2c3d, title: Update the footer, author: null, date: null }
            - { sha: 9fceb02, title: Stack coupon discounts, author: null, date: null }
          files:
            - { path: src/footer.js, status: modified, additions: 1, deletions: 1 }
            - { path: src/discount.js, status: modified, additions: 30, deletions: 4 }
          truncated: false
          url: https://github.example.com/your-org/checkout-api/compare/4b825dc...9fceb02
    expect:
      status: completed
      calls:
        - { step: ticket, arguments: { key: SHOP-481 } }
        - { step: logs, arguments: { index: logs-checkout-api-* } }
        - { step: history, arguments: { repository: your-org/checkout-api } }
        - { step: changes, arguments: { base: 4b825dc, head: 9fceb02 } }
      outputs:
        causes:
          - { text: { $contains: src/discount.js }, evidence: [E2, E5] }
          - { text: { $contains: Commit 9fceb02 }, evidence: [E1, E6] }
          - { text: { $contains: commonest error }, evidence: [E2] }
        report:
          $contains: ['E2: Logged 2 × TypeError', written without a model]
          $lacks: [footer, v2.15.0, Not checked]

  - name: a model's cause that cites evidence that does not exist is called a guess
    user: *user
    inputs: &inputs { ticket: SHOP-481 }
    answers:
      <<: *usual
      analyse:
        result:
          causes:
            - { text: A coupon has no rate, evidence: [E2, E5], next_step: Apply two coupons. }
            - { text: The cache is stale, evidence: [E99], next_step: Clear it. }
    expect:
      status: completed
      outputs:
        report:
          $contains: ['1. **A coupon has no rate** (E2, E5)', '2. **The cache is stale** (a guess']
          $lacks: [E99, without a model]

  - name: with no errors and no releases, no model is asked and no cause is named
    user: *user
    inputs: *inputs
    answers:
      ticket: &ticket { result: { issue: *issue, truncated: false } }
      logs: { result: { hits: [], total: 0, truncated: false, incomplete: null } }
      history: { result: { deployments: [], truncated: false, since: '2026-03-17T09:00:00Z' } }
    expect:
      status: completed
      calls: [ticket, logs, history]
      outputs:
        report:
          { $contains: [Nothing that could be looked up, No error was logged, No release was] }

  - name: a lookup that is down is named, and never reads as no errors
    user: *user
    inputs: *inputs
    answers: { ticket: *ticket, logs: { error: unavailable }, history: { error: timeout } }
    expect:
      status: completed
      outputs:
        report:
          $contains: ['Logs: The service cannot be reached.', 'Deployments: The service did not']
          $lacks: [No error was logged, No release was]

  - name: a component that would widen the search is not used
    user: *user
    inputs: *inputs
    answers:
      ticket: { result: { issue: { <<: *issue, components: ['*'] }, truncated: false } }
    expect:
      status: completed
      calls: [ticket]
      outputs: { report: { $contains: the ticket names no service } }

  - name: without the ticket it fails
    user: *user
    inputs: *inputs
    answers: { ticket: { error: unavailable } }
    expect: { status: failed, error: cannot be reached }

  - name: a file is not blamed for a longer name that holds its own
    user: *user
    inputs: *inputs
    no_model: true
    answers:
      <<: *usual
      logs:
        result:
          hits: [{ message: Failed, stack: "at discount.js:42\nreading rates.json\n[id].js:7" }]
          total: 1
          truncated: false
          incomplete: null
      changes:
        result:
          <<: *changes
          commits: []
          files:
            - &file { path: src/count.js, status: modified, additions: 1, deletions: 1 }
            - { <<: *file, path: src/rates.js }
            - { <<: *file, path: 'pages/[id].js' }
    expect:
      status: completed
      outputs:
        causes: [{ text: { $contains: 'pages/[id].js' } }, { text: { $contains: commonest } }]

  - name: what was only partly read never reads as nothing found
    user: *user
    inputs: { ticket: SHOP-481/ }
    answers:
      ticket: { result: { issue: *issue, truncated: true } }
      logs: { result: { hits: [], total: 0, truncated: false, incomplete: 2 shards failed } }
      history:
        result: { deployments: [*release], truncated: true, since: '2026-03-17T09:00:00Z' }
    expect:
      status: completed
      calls: [{ step: ticket, arguments: { key: SHOP-481 } }, logs, history]
      outputs:
        report:
          $contains: [2 shards failed, All but the newest 1 deployments, "ticket's latest"]
          $lacks: [No error was logged, No release was]

  - name: kinds of error that are left out are counted
    user: *user
    inputs: *inputs
    no_model: true
    answers:
      <<: *usual
      logs:
        result:
          hits:
            [
              { message: u },
              { message: v },
              { message: w },
              { message: x },
              { message: y },
              { message: z },
            ]
          total: 6
          truncated: false
          incomplete: null
    expect:
      status: completed
      outputs: { report: { $contains: 5 commonest of 6 kinds } }
