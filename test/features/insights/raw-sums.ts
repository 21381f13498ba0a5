// The figures of docs/guides/track-cost-and-usage.md, worked out from the events table with none of the product's code.

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const isEnd = ({ type }) => type === 'call.finished' || type === 'call.failed';
const BY_PEOPLE = ['request.voted', 'request.closed', 'run.cancel_requested'];

function readRuns(project) {
  const rows = project.query(
    "select stream, at, type, data from events where stream != 'system' order by stream, seq",
    'state.db',
  );
  const streams = [...new Set(rows.map(({ stream }) => stream))];
  return streams.map((id) => {
    const events = rows
      .filter(({ stream }) => stream === id)
      .map(({ data, at, type }) => ({ ...JSON.parse(data), at, type }));
    const [{ at, skill, requester, dryRun }] = events;
    const who = { skill: skill.name, user: requester.id };
    const calls = events.flatMap((started, index) => {
      if (started.type !== 'call.started' || !started.model) return [];
      const next = events
        .slice(index + 1)
        .find(
          (event) => event.key === started.key && (isEnd(event) || event.type === 'call.started'),
        );
      const { cost, usage } = next && isEnd(next) ? next : { cost: started.reserved };
      return [{ ...who, at: started.at, models: [started.model], cost, usage }];
    });
    const waits = events.flatMap(({ type, request, at: opened }) => {
      if (type !== 'request.opened' || request.kind === 'attention') return [];
      const closed = events.find(
        (event) => event.type === 'request.closed' && event.id === request.id,
      );
      if (!closed || closed.status === 'cancelled') return [];
      return [(closed.status === 'expired' ? request.expiresAt : closed.at) - opened];
    });
    // From each claim to the last thing that its worker wrote.
    const stints = [];
    for (const event of events.slice(1).filter(({ type }) => !BY_PEOPLE.includes(type))) {
      if (event.type === 'run.claimed') stints.push({ from: event.at, to: event.at });
      else stints.at(-1).to = event.at;
    }
    return {
      ...who,
      at,
      dryRun,
      calls,
      waits,
      models: calls.length ? calls.map(({ models }) => models[0]) : [null],
      status: events.find(({ type }) => type === 'run.ended')?.status,
      worked: sum(stints.map(({ from, to }) => to - from)),
    };
  });
}

function spread(name, lengths) {
  const sorted = lengths.toSorted((a, b) => a - b);
  const covering = (share) => sorted.find((_, index) => index + 1 >= share * sorted.length) ?? null;
  return {
    [`${name}_total_ms`]: sum(lengths),
    [`${name}_median_ms`]: covering(0.5),
    [`${name}_p95_ms`]: covering(0.95),
  };
}

function figures(all, calls) {
  const runs = all.filter(({ dryRun, skill }) => !dryRun && !skill.startsWith('skillrail-'));
  const ended = (...statuses) => runs.filter(({ status }) => statuses.includes(status));
  const tokens = (kind) => sum(calls.map(({ usage }) => usage?.[kind] ?? 0));
  const [completed, failed] = [ended('completed'), ended('failed', 'limit_exceeded')];
  const judged = [...completed, ...failed];
  const waits = runs.flatMap((run) => run.waits);
  return {
    cost_usd: sum(calls.map(({ cost }) => cost)) / 1e6,
    reserved_cost_usd: sum(calls.filter(({ usage }) => !usage).map(({ cost }) => cost)) / 1e6,
    model_calls: calls.length,
    input_tokens: tokens('inputTokens'),
    output_tokens: tokens('outputTokens'),
    cache_read_tokens: tokens('cacheReadTokens'),
    cache_write_tokens: tokens('cacheWriteTokens'),
    cache_hits: calls.filter(({ usage }) => usage?.cacheReadTokens > 0).length,
    cache_hit_rate: tokens('inputTokens')
      ? tokens('cacheReadTokens') / tokens('inputTokens')
      : null,
    runs: runs.length,
    completed: completed.length,
    failed: failed.length,
    stopped: ended('denied', 'rejected', 'expired', 'cancelled').length,
    unfinished: ended(undefined).length,
    failure_rate: judged.length ? failed.length / judged.length : null,
    dry_runs: all.filter(({ dryRun }) => dryRun).length,
    suggestions: all.filter(({ skill }) => skill === 'skillrail-suggest').length,
    ...spread(
      'duration',
      judged.map(({ worked }) => worked),
    ),
    approval_waits: waits.length,
    ...spread('approval_wait', waits),
  };
}

/** The total, and the figures for each key that has any, of the runs and calls that `keep` keeps. */
export function rawSums(project, by, keep = (_fact) => true) {
  const timeZone = project.loadConfig().timezone;
  const keysOf = (fact) =>
    by === 'day'
      ? [new Date(fact.at).toLocaleDateString('en-CA', { timeZone })]
      : by === 'model'
        ? fact.models
        : [fact[by]];
  const everything = readRuns(project);
  const [runs, calls] = [
    everything.filter(keep),
    everything.flatMap((run) => run.calls).filter(keep),
  ];
  const rows = [...new Set([...runs, ...calls].flatMap(keysOf))].map((key) => {
    const isIn = (fact) => keysOf(fact).includes(key);
    return [key, figures(runs.filter(isIn), calls.filter(isIn))];
  });
  return { total: figures(runs, calls), rows: new Map(rows) };
}
