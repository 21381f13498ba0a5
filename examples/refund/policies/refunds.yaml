# The bands are on the tool, so they hold for every skill that calls it.
policies:
  - name: refund-bands
    description: The larger a refund, the more people agree to it.
    applies_to: [issue_refund]
    requires_role: [support]
    rules:
      - condition: arguments.amount_cents <= 5000
        action: ALLOW
        reason: Support may refund up to $50.
      - condition: arguments.amount_cents > 5000 and arguments.amount_cents <= 50000
        action: REQUIRE_APPROVAL
        approver_role: support-lead
        reason: A refund over $50 needs a support lead.
      - condition: arguments.amount_cents > 50000
        action: REQUIRE_APPROVAL
        approver_role: finance
        quorum: 2
        reason: A refund over $500 needs two people from finance.
      - condition: arguments.amount_cents > 500000
        action: DENY
        reason: A refund over $5,000 is not made from Slack.
