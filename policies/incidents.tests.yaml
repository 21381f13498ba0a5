tests:
  - name: the first response pages
    tool: pagerduty_create_incident
    skill: incident-first-response
    arguments: { title: Down }
    expect: { decision: ALLOW, policy: first-response-pages }
  - name: another skill does not
    tool: pagerduty_create_incident
    skill: other
    arguments: { title: Down }
    expect: { decision: PASS }
  - name: a job in staging needs no admin
    tool: github_dispatch_workflow
    arguments: { repository: a/b, workflow: go.yml, inputs: { environment: staging } }
    expect: { decision: PASS }
  - name: a job in production does
    tool: jenkins_run_job
    arguments: { job: restart, parameters: { environment: production } }
    expect: { decision: REQUIRE_APPROVAL, policy: production-jobs }
  - name: so does one that does not say
    tool: jenkins_run_job
    arguments: { job: restart }
    expect: { decision: REQUIRE_APPROVAL, policy: production-jobs }
