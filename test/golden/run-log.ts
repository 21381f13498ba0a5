import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { cli } from '../support/project.js';
import { expectGolden, expectGoldenLines } from './golden.js';
import { eventsOf } from './internals.js';
import { mapText, shortenHashes, shortenText, shortenValues, sortKeys } from './normalize.js';

/** Compares the events and the audit record of the app's only run with `runs/<name>.*`. */
export async function expectGoldenRun(name, project, app) {
  const [run, ...others] = await app.runs.list({ limit: 2 });
  expect(others).toEqual([]);
  const groups = parallelGroups(project, run.skill.name);
  const record = await app.audit.show(run.id, cli('operator'));
  // The skill's hash covers its comments too, and an edit to those changes no behaviour.
  const tidy = (value) =>
    mapText(value, (text) =>
      shortenText(shortenHashes(text.replace(record.skill_hash, '<skill>'))),
    );

  const events = inWrittenOrder(await eventsOf(app, run.id), groups, stepOf);
  const isParallel = (event) => groups.flat().includes(stepOf(event));
  expectGoldenLines(
    `runs/${name}.events`,
    events.map((event) => toLine(tidy(stableFields(event, isParallel(event))))),
  );
  const steps = inWrittenOrder(record.steps, groups, ({ step_id }) => step_id).map((step) => ({
    ...step,
    arguments: step.arguments && shortenValues(step.arguments),
  }));
  expectGolden(`runs/${name}.audit`, tidy({ ...record, steps }));
}

const stepOf = (event) => event.step ?? event.request?.step ?? event.key?.split(/[[/]/)[0];

function stableFields({ at: _at, circumstances, ...event }, isParallel) {
  // The calls and the cost so far depend on how far the other parallel steps have come.
  return isParallel ? event : { ...event, circumstances };
}

function toLine({ type, key, step, ...data }) {
  const place = [step, key].filter(Boolean).join(' ');
  const rest = Object.keys(data).length > 0 && JSON.stringify(sortKeys(data));
  return [type, place, rest].filter(Boolean).join(' ');
}

/** The step ids of each `parallel` in a skill. */
function parallelGroups(project, skill) {
  const written = load(readFileSync(project.path(`skills/${skill}/skill.yaml`), 'utf8'));
  return [...written.steps, ...(written.finally ?? [])]
    .filter(({ parallel }) => parallel)
    .map(({ parallel }) => parallel.map(({ id }) => id));
}

/** Parallel steps interleave by chance. Sorts each stretch of them by step, and keeps every other order. */
function inWrittenOrder(entries, groups, idOf) {
  const stretches = [];
  for (const entry of entries) {
    const group = groups.find((ids) => ids.includes(idOf(entry)));
    if (group && stretches.at(-1)?.group === group) stretches.at(-1).members.push(entry);
    else stretches.push({ group, members: [entry] });
  }
  return stretches.flatMap(({ group, members }) =>
    members.sort((a, b) => group.indexOf(idOf(a)) - group.indexOf(idOf(b))),
  );
}
