tests:
  - name: in staging, the requester confirms it
    user: &sre { roles: [sre] }
    inputs: &staging { deployment: checkout-api, namespace: shop, environment: staging }
    approvals: &confirmed [{ by: requester, decision: approve }]
    answers: { restart: {} }
    expect:
      status: completed
      calls: [{ step: restart, arguments: { inputs: *staging } }]
      outputs: { result: { $contains: Restarted **shop/checkout-api** in staging } }

  - name: in production, an admin decides
    user: *sre
    inputs: { <<: *staging, environment: prod }
    approvals: [{ by: admin, decision: reject, reason: Not at peak., policy: production-jobs }]
    expect: { status: rejected, calls: [] }

  - name: a job that fails is a run that fails
    user: *sre
    inputs: *staging
    approvals: *confirmed
    answers: { restart: { result: { status: failure, succeeded: false } } }
    expect: { status: failed, error: shop/checkout-api failed }

  - name: a job that has not ended is not called a success
    user: *sre
    inputs: *staging
    approvals: *confirmed
    answers: { restart: { result: { status: running, finished: false, succeeded: false } } }
    expect: { status: failed, error: not confirmed }

  - name: GitHub is down
    user: *sre
    inputs: *staging
    approvals: *confirmed
    answers: { restart: { error: unavailable } }
    expect: { status: failed }

  - name: a name that a shell could misread is refused
    user: *sre
    inputs: { <<: *staging, deployment: 'api; reboot' }
    expect: { status: invalid_input }
