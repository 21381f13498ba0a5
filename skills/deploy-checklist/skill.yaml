name: deploy-checklist
description: Go or no-go for a deployment, from its checks, its changes and open incidents
version: 1.0.0
emoji: ':vertical_traffic_light:'
permissions: [engineer, senior-engineer, sre, admin]

inputs:
  - name: ref
    label: Branch, tag or commit
    required: true
    pattern: '[^\s:]+'
  - { name: environment, label: Environment, default: production }
  - name: repository
    label: Repository
    description: owner/name. By default the github connector's.
    pattern: '[\w-]+/[\w.-]+'
  - name: services
    label: PagerDuty service ids
    description: Only their incidents count. By default every service's do.
    type: list
    pattern: 'P[A-Z0-9]+'

outputs: [report]

steps:
  - id: lookups
    parallel:
      - id: ci
        description: Read the checks
        action: github_get_checks
        repository: '{{inputs.repository}}'
        ref: '{{inputs.ref}}'
        env: '{{inputs.environment}}'
        on_error: continue
        outputs: [state, sha, checks]
      - id: history
        description: List the deployments
        action: github_list_deployments
        repository: '{{inputs.repository}}'
        environment: '{{inputs.environment}}'
        since: now-365d
        limit: 20
        env: '{{inputs.environment}}'
        on_error: continue
        outputs: [deployments, truncated]
      - id: pages
        description: List the open incidents
        action: pagerduty_list_incidents
        service_ids: '{{inputs.services | default([])}}'
        env: '{{inputs.environment}}'
        on_error: continue
        outputs: [incidents]

  - id: last
    description: Find what is deployed
    action: execute_code
    language: javascript
    code: |
      // GitHub marks a deployment "inactive" once a later one has replaced it.
      return { live: steps.deployments?.find(({ status }) => ['success', 'inactive'].includes(status)) ?? null };
    outputs: [live]

  # By commit, so that the checks and the changes are of the same code if the branch moves.
  - id: changes
    description: Read what has changed since
    if: live and steps.sha
    action: github_compare
    repository: '{{inputs.repository}}'
    base: '{{live.sha}}'
    head: '{{steps.sha}}'
    env: '{{inputs.environment}}'
    on_error: continue
    outputs: [ahead_by, behind_by, commits, files, truncated]

  - id: decide
    description: Decide
    action: execute_code
    language: javascript
    code: |
      const { live, ahead_by, behind_by } = steps;
      const blockers = [];
      const warnings = [];
      const passed = [];
      const some = (names) => names.slice(0, 10).join(', ') + (names.length > 10 ? ` and ${names.length - 10} more` : '');

      // What could not be read may hide anything, so it blocks.
      for (const [name, step] of Object.entries({ Checks: steps.ci, Deployments: steps.history, Changes: steps.changes, Incidents: steps.pages }))
        if (step.status === 'failed') blockers.push(`${name} could not be read: ${step.error}`);

      const checksThat = (state) => (steps.checks ?? []).filter((check) => check.state === state).map(({ name }) => name);
      if (checksThat('failure').length > 0) blockers.push(`Failed checks: ${some(checksThat('failure'))}`);
      if (checksThat('pending').length > 0) blockers.push(`Checks still running: ${some(checksThat('pending'))}`);
      if (steps.state === 'none') blockers.push('No check ran on this commit.');
      if (steps.state === 'success') passed.push(`Checks passed: ${some(checksThat('success'))}`);

      const incidentsOf = (isLow) => (steps.incidents ?? []).filter(({ urgency }) => (urgency === 'low') === isLow).map(({ title, service }) => `${title} (${service})`);
      if (incidentsOf(false).length > 0) blockers.push(`Open incidents of high urgency: ${some(incidentsOf(false))}`);
      if (incidentsOf(true).length > 0) warnings.push(`Open incidents of low urgency: ${some(incidentsOf(true))}`);
      if (steps.incidents?.length === 0) passed.push('No incident is open.');

      const history = steps.deployments ?? [];
      const since = history.slice(0, live ? history.findIndex(({ id }) => id === live.id) : undefined);
      // Any status but a failure may still end in a release, such as "waiting" for a reviewer.
      const underWay = since.find(({ status }) => status && !['failure', 'error'].includes(status));
      if (underWay) blockers.push(`A deployment of ${underWay.ref} has been under way since ${underWay.created_at}.`);
      else if (since.length > 0) warnings.push(`The last deployment, of ${since[0].ref}, did not succeed: ${since[0].status ?? 'it has no status'}.`);
      if (steps.deployments && !live) {
        if (steps.history.truncated) blockers.push(`None of the last ${history.length} deployments succeeded, so what is deployed is unknown.`);
        else warnings.push(`No deployment to "${inputs.environment}" succeeded in the last year, so there is nothing to compare with.`);
      }

      if (behind_by > 0) blockers.push(`It lacks ${behind_by} of the commits that are deployed, and would undo them.`);
      if (behind_by === 0 && ahead_by === 0) warnings.push('This commit is already deployed.');
      if (behind_by === 0 && ahead_by > 0) passed.push('It holds all that is deployed.');
      const migrations = (steps.files ?? []).map(({ path }) => path).filter((path) => /(^|\/)migrat(e|ions?)\//i.test(path));
      if (migrations.length > 0) warnings.push(`Migrations, which a rollback may not undo: ${some(migrations)}`);
      if (steps.changes.truncated) warnings.push('The change is so large that only some of its commits and files were read.');

      return { verdict: blockers.length > 0 ? 'no-go' : 'go', blockers, warnings, passed };
    outputs: [verdict, blockers, warnings, passed]

  - id: write_up
    description: Put the checklist together
    action: render
    template: report.md
    outputs: [report]

constraints:
  max_execution_time: 3m
  max_cost_usd: 0
  max_api_calls: 10
  allowed_tools:
    [github_get_checks, github_list_deployments, github_compare, pagerduty_list_incidents]
