import {
  placeholdersIn,
  serviceSettings,
  type Config,
  type Workload,
} from '../../catalog/index.js';
import { HOUR_MS } from '../../core/duration.js';
import { ok, skipped, warning, type Diagnosis } from '../../core/probe.js';
import { count } from '../../core/wording.js';
import type { ConnectorPorts } from '../http/index.js';
import { ErrorFinder } from './find-errors.js';
import { listNames, firstOf } from './scope.js';
import { sumOf } from './stores/store.js';

/** For `doctor`: counts the last hour's lines and errors, and reads none of them. */
export async function probeLogs(
  workload: Workload,
  config: Config,
  ports: ConnectorPorts,
  signal: AbortSignal,
): Promise<Diagnosis | Diagnosis[] | undefined> {
  const finder = new ErrorFinder(config, ports);
  if (finder.needs) return undefined;
  const { selector = '' } = serviceSettings(config.services, workload.service).logs;
  if (!workload.namespace && placeholdersIn(selector).includes('namespace'))
    return skipped('Its selector needs a namespace.', 'Give one with --namespace.');

  const end = ports.clock.now();
  const bounds = { signal, limits: config.limits };
  const counted = await finder.count(workload, { start: end - HOUR_MS, end }, bounds);
  const { source, counts, lines, errors, notes, reason } = counted;
  const fix = `Under "services", check logs.${source.store.setting}, logs.fields and logs.error_levels.`;
  if (reason) return warning(`In the last hour: ${reason}`, fix);
  const locations = listNames(new Set(lines.map(({ location }) => location)));
  const fields = lines.flatMap(
    (tally) => counts.fields.level.find((name) => firstOf(tally, [name])) ?? [],
  );
  const found = `${count(sumOf(lines), 'line')} and ${count(sumOf(errors), 'error')} in the last hour, in ${locations}. Levels are in ${listNames(new Set(fields))}.`;
  return [ok(found), ...notes.map((note) => warning(note, fix))];
}
