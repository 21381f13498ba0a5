tests:
  - name: just under 80%
    tool: ai_generate
    spent: 0.799999
    budget: 1
    expect: { decision: PASS }

  - name: 80%
    tool: ai_generate
    spent: 0.8
    budget: 1
    expect: &approval { decision: REQUIRE_APPROVAL, policy: model-budget, rule: 2 }

  - name: 80% of ten cents
    tool: ai_analyze
    spent: 0.08
    budget: 0.1
    expect: *approval

  - name: just under 100%
    tool: ai_review
    spent: 0.999999
    budget: 1
    expect: *approval

  - name: 100%
    tool: ai_generate
    spent: 1
    budget: 1
    expect: { decision: DENY, policy: model-budget, rule: 1 }

  - name: a step with a fallback is never held up
    tool: ai_generate
    has_fallback: true
    spent: 1
    budget: 1
    expect: { decision: PASS }

  - name: a free model needs no budget
    tool: ai_generate
    spent: 0
    budget: 0
    expect: { decision: PASS }

  - name: an agent's turn is bounded by its share instead
    tool: run_agent
    spent: 0.9
    budget: 1
    expect: { decision: PASS }
