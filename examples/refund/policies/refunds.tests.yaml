tests:
  - name: $50.00 needs nobody
    tool: issue_refund
    user: &support { roles: [support] }
    arguments: &refund { order_id: A-1001, amount_cents: 5000, reason: Arrived broken }
    expect: { decision: ALLOW }

  - name: $50.01 needs a lead
    tool: issue_refund
    user: *support
    arguments: { <<: *refund, amount_cents: 5001 }
    expect: &lead { decision: REQUIRE_APPROVAL, approver_role: support-lead }

  - name: $500.00 is still the lead's
    tool: issue_refund
    user: *support
    arguments: { <<: *refund, amount_cents: 50000 }
    expect: *lead

  - name: $500.01 needs two from finance
    tool: issue_refund
    user: *support
    arguments: { <<: *refund, amount_cents: 50001 }
    expect: &finance { decision: REQUIRE_APPROVAL, approver_role: finance, quorum: 2 }

  - name: $5,000.00 can still be approved
    tool: issue_refund
    user: *support
    arguments: { <<: *refund, amount_cents: 500000 }
    expect: *finance

  - name: $5,000.01 is denied
    tool: issue_refund
    user: *support
    arguments: { <<: *refund, amount_cents: 500001 }
    expect: { decision: DENY, rule: 4 }

  - name: only support refunds
    tool: issue_refund
    user: { roles: [finance] }
    arguments: *refund
    expect: { decision: DENY }
