import { compare, contest } from '../support/contest.js';
import { profiled } from '../support/profile.js';
import { runFor } from '../support/workflow.js';

const AT_ONCE = 50;
const WARM_UP_MS = 2000;
const TIMED_MS = 3000;

export async function trial({ run }, name) {
  const warmUp = await runFor(WARM_UP_MS, AT_ONCE, run);
  const { runs, rate } = await profiled(`throughput-${name}`, () => runFor(TIMED_MS, AT_ONCE, run));
  return { runs: warmUp.runs + runs, rate };
}

export default async function () {
  return compare(await contest(import.meta.url), 'rate', {
    what: `Runs a second, ${AT_ONCE} at once`,
    unit: '',
    target: 'at least 4 ×',
    isMet: (ratio) => ratio >= 4,
  });
}
