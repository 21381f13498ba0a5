import { readdirSync, readFileSync } from 'node:fs';

/** Linux reports processor time in hundredths of a second. */
const TICK_MS = 10;

/** The processor time that a process has used, with that of its descendants, living or ended. */
export function processorMs(pid) {
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(statOf);
  const total = ({ id, ticks }) =>
    all.filter(({ parent }) => parent === id).reduce((sum, child) => sum + total(child), ticks);
  const root = all.find(({ id }) => id === String(pid));
  if (!root) throw new Error(`Process ${pid} has ended.`);
  return total(root) * TICK_MS;
}

function statOf(id) {
  let line;
  try {
    line = readFileSync(`/proc/${id}/stat`, 'utf8');
  } catch {
    // It ended after it was listed.
    return [];
  }
  // The fields after the name, which may hold spaces. Four are utime, stime, cutime and cstime.
  const fields = line.slice(line.lastIndexOf(')') + 2).split(' ');
  const ticks = fields.slice(11, 15).reduce((sum, field) => sum + Number(field), 0);
  return [{ id, parent: fields[1], ticks }];
}
