policies:
  - name: pr-review-posts
    description: Whoever runs /pr-review has asked for a posted review, so they need not confirm it too.
    applies_to: [github_post_review]
    rules:
      # This lifts no approval: the skill's own rule still sends a security finding to a senior.
      - condition: skill == "pr-review"
        action: ALLOW
        reason: The review only comments. It neither approves nor blocks.
