tests:
  - name: /pr-review posts with no confirmation
    skill: pr-review
    tool: github_post_review
    arguments: { pr_number: 42 }
    expect: { decision: ALLOW, policy: pr-review-posts }
  - name: another skill's review is left for its requester to confirm
    skill: release-notes
    tool: github_post_review
    arguments: { pr_number: 42 }
    expect: { decision: PASS }
