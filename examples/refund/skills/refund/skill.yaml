name: refund
description: Refund an order
version: 1.0.0
permissions: [support]

inputs:
  - { name: order, label: Order, required: true }
  - { name: dollars, label: Amount in dollars, type: number, min: 0.01, required: true }
  - { name: reason, label: Reason, required: true }

# One run at a time for an order, so that two cannot both spend what is left of it.
concurrency:
  key: refund:{{inputs.order}}

steps:
  - id: lookup
    description: Read the order
    action: get_order
    order_id: '{{inputs.order}}'
    outputs: [order]

  - id: too_much
    description: Stop if less than that is left
    if: (inputs.dollars * 100) | round > order.refundable_cents
    action: stop
    status: failed
    message: Only {{(order.refundable_cents / 100) | currency}} of {{inputs.order}} can be refunded.

  - id: pay
    description: Issue the refund
    action: issue_refund
    order_id: '{{inputs.order}}'
    amount_cents: '{{(inputs.dollars * 100) | round}}'
    reason: '{{inputs.reason}}'
    outputs: [refund]

  - id: report
    description: Report it
    action: render
    template: Refunded {{inputs.dollars | currency}} of {{inputs.order}} as {{refund.id}}.
    outputs: [receipt]

constraints:
  max_execution_time: 2m
  max_cost_usd: 0
  max_api_calls: 5
  allowed_tools: [get_order, issue_refund]
