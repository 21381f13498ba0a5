roles:
  admin: [admin@example.com]
  finance: [finance-1@example.com, finance-2@example.com]
  support-lead: [lead@example.com]
  support: [agent@example.com]

tools:
  get_order:
    description: Reads an order, with how much of it can still be refunded.
    effect: read
    url: ${PAYMENTS_URL}
    auth: { token: '${PAYMENTS_TOKEN}' }
    method: GET
    path: /orders/{order_id}
    input:
      required: [order_id]
      properties:
        order_id: { type: string }
    output:
      type: object
      required: [refundable_cents]
      properties:
        refundable_cents: { type: integer }

  issue_refund:
    description: Refunds part or all of an order.
    effect: write
    url: ${PAYMENTS_URL}
    auth: { token: '${PAYMENTS_TOKEN}' }
    method: POST
    path: /orders/{order_id}/refunds
    idempotency_header: Idempotency-Key
    input:
      required: [order_id, amount_cents, reason]
      properties:
        order_id: { type: string }
        amount_cents: { type: integer, minimum: 1 }
        reason: { type: string }
    output:
      type: object
      required: [id]
      properties:
        id: { type: string }
    example:
      input: { order_id: A-1001, amount_cents: 2500, reason: Arrived broken }
      body: { id: re_sample }
