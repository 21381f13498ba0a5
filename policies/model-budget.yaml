# Whatever the policies say, a model call is made only if the budget covers its worst case. A step
# with a fallback has an answer for that, so it is not held up here. Nor is run_agent, which
# concludes by itself when its share of the budget runs out.
policies:
  - name: model-budget
    description: A person decides whether a run may spend the last fifth of its budget.
    applies_to: [ai_generate, ai_analyze, ai_review]
    rules:
      # A free model may have a budget of zero, and never uses any of it.
      - condition: >
          not step.has_fallback and context.cost_tracker.spent > 0
          and context.cost_tracker.spent >= context.cost_tracker.budget
        action: DENY
        reason: The run has spent its whole budget.
      # Rounded, because 0.1 * 0.8 is a little more than 0.08 to a computer.
      - condition: >
          not step.has_fallback and context.cost_tracker.spent > 0
          and context.cost_tracker.spent >= (context.cost_tracker.budget * 0.8 | round(7))
        action: REQUIRE_APPROVAL
        reason: The run has spent at least 80% of its budget.
