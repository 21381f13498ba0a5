# To fit it to your systems, change the index, the repository's owner and the metrics, here and in
# the agents under _agents/.
name: incident-deep-analysis
description: Search past incidents and runbooks, then have specialist agents weigh the evidence
version: 1.0.0
emoji: ':mag:'
permissions: [sre, admin]

inputs:
  - { name: service, label: Service, required: true, pattern: '[A-Za-z0-9][\w.-]*' }
  - { name: namespace, label: Kubernetes namespace }
  - { name: environment, label: Environment }
  - { name: problem, label: What is wrong, type: text }

outputs: [report]

steps:
  - id: history
    description: Search past incidents and runbooks
    action: knowledge_search
    query: '{{inputs.service}} {{inputs.problem | default("") | truncate(500)}}'
    skills: [incident-first-response, incident-deep-analysis]
    on_error: continue
    outputs: [results, summary]

  - parallel:
      - id: logs
        description: Search the error logs
        action: elasticsearch_query
        index: logs-{{inputs.service}}-*
        query:
          bool:
            filter:
              - range: { '@timestamp': { gte: now-1h } }
              - match: { level: ERROR }
        size: 200
        sort: '@timestamp:desc'
        <<: &lookup
          env: '{{inputs.environment}}'
          timeout: 30s
          retry: { within: 10s }
          on_error: continue
        outputs: [hits, truncated, incomplete]
      - id: deployments
        description: List recent deployments
        action: github_list_deployments
        repository: your-org/{{inputs.service}}
        since: now-6h
        <<: *lookup
        outputs: [releases]
      - id: metrics
        description: Read the metrics
        action: datadog_get_metrics
        service: '{{inputs.service}}'
        metrics:
          [system.cpu.user, system.mem.used, system.net.tcp.retrans_segs, postgresql.connections]
        timeframe: 1h
        <<: *lookup
        outputs: [series, no_data]
      - id: workload
        description: Look at the pods
        if: inputs.namespace
        action: kubernetes_get_pods
        namespace: '{{inputs.namespace}}'
        prefix: '{{inputs.service}}'
        <<: *lookup
        outputs: [pods, total, note]
      - id: cluster
        description: Read the cluster's warnings
        if: inputs.namespace
        action: kubernetes_get_events
        namespace: '{{inputs.namespace}}'
        prefix: '{{inputs.service}}'
        <<: *lookup
        outputs: [events, truncated]

  - id: sift
    description: Sift the evidence, and choose the agents
    action: execute_code
    language: javascript
    code: |
      const evidence = [];
      const gaps = Object.entries({ Logs: 'logs', Deployments: 'deployments', Metrics: 'metrics', Pods: 'workload', Events: 'cluster' })
        .filter(([, id]) => steps[id].status !== 'done')
        .map(([name, id]) => `${name}: ${steps[id].error ?? 'no namespace was given.'}`);
      const add = (name, items, describe) => {
        for (const item of items.slice(0, 5)) evidence.push({ id: `E${evidence.length + 1}`, ...describe(item) });
        if (items.length > 5) gaps.push(`${name}: ${items.length - 5} more than the 5 shown.`);
      };
      const fieldOf = (text) => {
        if (/database|sql|postgres|redis|mongo|kafka|deadlock|\bdb\b|데이터베이스|커넥션/i.test(text)) return 'data';
        if (/dns|tls|certificate|gateway|upstream|tcp|econn|connection re(fused|set)|\b50[234]\b|네트워크|인증서/i.test(text)) return 'network';
        return 'application';
      };

      // Lines that differ only in their numbers and ids are one error.
      const errors = new Map();
      for (const hit of steps.hits ?? []) {
        const message = String(hit.message ?? JSON.stringify(hit)).slice(0, 200);
        const kind = message.replace(/\b[0-9a-f-]*\d[0-9a-f-]*/g, '#');
        errors.set(kind, { message, count: (errors.get(kind)?.count ?? 0) + 1 });
      }
      add('Kinds of error', [...errors.values()].sort((a, b) => b.count - a.count), ({ message, count }) => (
        { field: fieldOf(message), text: `${count} × ${message}` }
      ));
      add('Deployments', steps.releases ?? [], ({ ref, environment, created_at, status }) => (
        { field: 'application', is_release: true, text: `${ref} was deployed to ${environment} at ${created_at} (${status ?? 'no status'})` }
      ));
      add('Metrics', (steps.series ?? []).filter(({ first, last }) => last > 0 && last >= 1.5 * first), ({ metric, first, last }) => (
        { field: fieldOf(metric), text: `${metric} rose from ${first} to ${last} in an hour` }
      ));
      const lastExit = (pod) => pod.containers.find((one) => one.last_exit)?.last_exit;
      const justRestarted = (pod) => pod.restarts > 0 && Date.parse(context.now) - Date.parse(lastExit(pod)?.at) < 3600e3;
      add('Pods', (steps.pods ?? []).filter((pod) => pod.problem || justRestarted(pod)), (pod) => (
        { field: 'kubernetes', text: `Pod ${pod.name} is ${pod.problem ?? 'ready'}; restarts: ${pod.restarts}; last exit: ${lastExit(pod)?.reason ?? 'none'}` }
      ));
      add('Events', steps.events ?? [], ({ count, reason, name, message }) => (
        { field: 'kubernetes', text: `${count} × ${reason} on ${name}: ${message}`.slice(0, 300) }
      ));

      if (steps.logs.truncated) gaps.push(`Logs: all but the newest ${steps.hits.length} errors.`);
      if (steps.incomplete) gaps.push(`Some logs: ${steps.incomplete}`);
      if (steps.no_data?.length) gaps.push(`Metrics: no data for ${steps.no_data.join(', ')}.`);
      if (steps.total === 0) gaps.push(`Pods: ${steps.note ?? `none has a name that starts with ${inputs.service}.`}`);
      if (steps.total > steps.pods?.length) gaps.push(`Pods: all but the worst ${steps.pods.length}.`);
      if (steps.cluster.truncated) gaps.push(`Events: all but the newest ${steps.events.length}.`);

      const agents = new Set(evidence.map(({ field }) => field));
      // One agent alone has nobody to contradict it.
      if (agents.size === 1) agents.add('application');
      if (agents.size === 1) agents.add(steps.total ? 'kubernetes' : 'data');
      return { evidence, gaps, agents: [...agents].sort() };
    outputs: [evidence, gaps, agents]

  - parallel:
      - id: application
        description: Ask the application agent
        if: '"application" in agents'
        agent: application
        <<: &specialist
          action: run_agent
          prompt: |
            Find the causes of this incident in {{inputs.service}}. It is now {{context.now}}.
            "results" holds the runbooks and earlier incidents that may be like it.
          context:
            include: [inputs.problem, context.trigger, evidence, gaps, results]
            max_tokens: 12000
          budget_share: 0.2
          retry: { within: 10s }
          output_schema:
            type: object
            additionalProperties: false
            required: [causes, rejected, risks, actions]
            properties:
              causes: &claims
                type: array
                items:
                  type: object
                  additionalProperties: false
                  required: [topic, text, certainty, evidence, looked_up]
                  properties:
                    # A fixed list, so that code can tell where two agents speak of the same thing.
                    topic:
                      type: string
                      enum:
                        [
                          release,
                          code,
                          settings,
                          traffic,
                          pods,
                          network,
                          dependency,
                          data store,
                          other,
                        ]
                    text: { type: string }
                    certainty: { type: string, enum: [confirmed, inferred, hypothesis] }
                    evidence: { type: array, items: { type: string } }
                    looked_up: { type: string }
              rejected: *claims
              risks: *claims
              actions: { type: array, items: { type: string } }
          # The next step answers by rule for an agent that gave nothing.
          fallback: '{}'
          on_error: continue
          outputs: [finding]
      - id: kubernetes
        description: Ask the Kubernetes agent
        if: '"kubernetes" in agents'
        agent: kubernetes
        <<: *specialist
      - id: network
        description: Ask the network agent
        if: '"network" in agents'
        agent: network
        <<: *specialist
      - id: data
        description: Ask the data agent
        if: '"data" in agents'
        agent: data
        <<: *specialist

  # Code, not a model, so that no disagreement is smoothed over and no claim grows surer.
  - id: compare
    description: Compare the findings
    action: execute_code
    language: javascript
    code: |
      const RULES = {
        release: {
          cause: 'A recent release brought the fault.',
          risk: 'A rollback may not undo what the release changed in the data.',
          action: 'If the trouble began with the release, roll it back.',
        },
        application: {
          cause: 'The service has a fault of its own, or too much load.',
          risk: 'Callers that retry may add to the load.',
          action: 'Trace one failing request, and compare the traffic with its usual level.',
        },
        kubernetes: {
          cause: 'Pods are failing, or cannot start.',
          risk: 'The pods that are left may be overloaded.',
          action: "Read a troubled pod's previous log, and compare its limits with its use.",
        },
        network: {
          cause: 'A service that it calls, or the path there, is failing.',
          risk: 'A call that failed may have taken effect all the same.',
          action: 'Check the health of the service that the errors name.',
        },
        data: {
          cause: 'A data store is overloaded, or its connections have run out.',
          risk: 'Other services that share the store may fail too.',
          action: "Look at the store's connections, locks and slow queries.",
        },
      };
      const byRule = (agent) => {
        const finding = { causes: [], rejected: [], risks: [], actions: [] };
        const own = steps.evidence.filter(({ field }) => field === agent);
        for (const [rule, { cause, risk, action }] of Object.entries(RULES)) {
          const evidence = own.filter((item) => (item.is_release ? 'release' : item.field) === rule).map(({ id }) => id);
          if (evidence.length === 0) continue;
          finding.causes.push({ text: cause, certainty: 'hypothesis', evidence });
          finding.risks.push({ text: risk, certainty: 'hypothesis', evidence });
          finding.actions.push(action);
        }
        return finding;
      };
      const silent = steps.agents.filter((agent) => !steps[agent].finding?.causes);
      const findings = steps.agents.map((agent) => silent.includes(agent)
        ? { ...byRule(agent), by: 'by rule' }
        : { ...steps[agent].finding, by: `${agent} agent` });

      const LEVELS = ['confirmed', 'inferred', 'hypothesis'];
      const atMost = (level, claim) => LEVELS[Math.max(LEVELS.indexOf(level), LEVELS.indexOf(claim.certainty))];
      const claims = (part) => findings.flatMap((finding) => finding[part].map((claim) => {
        const evidence = claim.evidence.filter((id) => steps.evidence.some((item) => item.id === id));
        const ceiling = evidence.length > 0 ? 'confirmed' : claim.looked_up ? 'inferred' : 'hypothesis';
        return { ...claim, certainty: atMost(ceiling, claim), evidence, by: finding.by };
      }));
      const [causes, rejected, risks] = ['causes', 'rejected', 'risks'].map(claims);

      const disagreements = [];
      for (const cause of causes.filter(({ topic }) => topic !== 'other')) {
        for (const denial of rejected.filter(({ topic, by }) => topic === cause.topic && by !== cause.by)) {
          disagreements.push({ cause, denial });
          for (const claim of [cause, denial]) claim.certainty = atMost('inferred', claim);
        }
      }
      for (const claim of [...causes, ...rejected, ...risks]) {
        const grounds = [claim.by, claim.evidence.join(', '), claim.looked_up && `it looked up: ${claim.looked_up}`];
        claim.grounds = grounds.filter(Boolean).join('; ');
      }
      return {
        causes: causes.sort((a, b) => LEVELS.indexOf(a.certainty) - LEVELS.indexOf(b.certainty)),
        rejected,
        risks,
        disagreements,
        actions: [...new Set(findings.flatMap(({ actions }) => actions))],
        silent,
        cut_short: findings.filter(({ cut_short }) => cut_short).map(({ by }) => by),
      };
    outputs: [causes, rejected, risks, disagreements, actions, silent, cut_short]

  - id: write_up
    description: Put the report together
    action: render
    template: report.md
    outputs: [report]

constraints:
  max_execution_time: 8m
  max_cost_usd: 2
  max_api_calls: 50
  allowed_tools:
    - knowledge_search
    - elasticsearch_query
    - github_list_deployments
    - datadog_get_metrics
    - kubernetes_get_pods
    - kubernetes_get_events
    - kubernetes_get_logs
    - secret_exists
