tests:
  - name: a small refund is made at once
    user: &support { roles: [support] }
    inputs: &small { order: A-1001, dollars: 19.99, reason: Arrived broken }
    answers: &paid
      lookup: &order { result: { body: { refundable_cents: 90000 } } }
      pay: { result: { body: { id: re_1 } } }
    expect:
      status: completed
      calls: [lookup, { step: pay, arguments: { amount_cents: 1999 } }]
      outputs: { receipt: Refunded $19.99 of A-1001 as re_1. }

  - name: a lead can refuse a larger one
    user: *support
    inputs: { <<: *small, dollars: 120 }
    answers: { lookup: *order }
    approvals: [{ by: support-lead, decision: reject, reason: Send a replacement. }]
    expect: { status: rejected, calls: [lookup] }

  - name: a large one takes two people from finance
    user: *support
    inputs: { <<: *small, dollars: 900 }
    answers: *paid
    approvals: [{ by: finance, decision: approve }, { by: finance, decision: approve }]
    expect: { status: completed, calls: [lookup, pay] }

  - name: more than is left is refused
    user: *support
    inputs: { <<: *small, dollars: 900.01 }
    answers: { lookup: *order }
    expect: { status: failed, error: Only $900.00 of A-1001, calls: [lookup] }

  - name: after a time-out the refund is sent again
    user: *support
    inputs: *small
    answers:
      lookup: *order
      pay: [{ error: timeout }, { result: { body: { id: re_1 } } }]
    expect: { status: completed, calls: [lookup, pay, pay] }

  - name: the payment service is down
    user: *support
    inputs: *small
    answers: { lookup: { error: unavailable } }
    expect: { status: failed, calls: [lookup] }
