policies:
  - name: first-response-pages
    description: The first response may page with nobody's leave, since at 03:00 nobody is there to give it.
    applies_to: [pagerduty_create_incident]
    rules:
      - condition: skill == "incident-first-response"
        action: ALLOW
        reason: The first response to an incident pages the on-call.

  - name: production-jobs
    description: A CI job needs an admin's approval, unless it says that it is not for production.
    applies_to: [github_dispatch_workflow, jenkins_run_job]
    rules:
      - condition: >
          (arguments.inputs.environment | default(arguments.parameters.environment | default("")))
          not in ["staging", "dev", "test"]
        action: REQUIRE_APPROVAL
        reason: This job may change production.
        expires_in: 1h
