import { readFileSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { eventually } from '../support/cli.js';
import { culpritModule } from '../support/culprit.js';
import { allow } from '../support/fakes.js';
import { isLong, MINUTE } from './form.js';
import { holdRunsAt } from './havoc.js';
import { expectPromisesKept } from './promises.js';
import { startRig, STATE_FILE, type Rig } from './rig.js';

const LIVE = /^(queued|running)$/;

/** Asks the state directly: a command would take too long to catch a moment. */
function query(rig: Rig, statement: string) {
  const state = new Sqlite(rig.project.path(STATE_FILE));
  try {
    const prepared = state.prepare(statement);
    return prepared.reader ? prepared.get() : prepared.run();
  } finally {
    state.close();
  }
}

const rowOf = (rig: Rig, skill: string) =>
  query(rig, `SELECT status, epoch, lease_until FROM runs WHERE skill = '${skill}'`);

/** Starts the bot again, without the wait for the dead one's leases. */
function restart(rig: Rig) {
  query(rig, 'UPDATE runs SET lease_until = 0 WHERE lease_until IS NOT NULL');
  return (rig.bots[0] = rig.launch('start'));
}

/** Restarts the bot when it dies, or kills it first if it is blocked. Counts its deaths. */
async function supervise(rig: Rig, skill: string, blocks: boolean) {
  let deaths = 0;
  const giveUpAt = Date.now() + 5 * MINUTE;
  for (let bot = rig.bots[0]; Date.now() < giveUpAt; bot = restart(rig), deaths++) {
    let isDead = false;
    void bot.result().then(() => (isDead = true));
    while (!isDead && Date.now() < giveUpAt) {
      const row = rowOf(rig, skill);
      if (!LIVE.test(row?.status ?? 'queued')) return deaths;
      if (blocks && isBlocked(row)) await bot.kill('SIGKILL');
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
  }
  throw new Error(`It was never given up on, in ${deaths} deaths.`);
}

/** A bot that blocks as it starts has no address to ask yet, but it stops renewing its leases. */
function isBlocked(row) {
  return row?.lease_until > 0 && row.lease_until < Date.now() - 5000;
}

const mark = (id) => ({ id, action: 'leave_mark', mark: id, how: 'well' });
const CULPRITS = [
  ['abort', 'aborted'],
  ['heap', 'when its heap is full'],
  ['throw', 'nothing caught (Stray)'],
  ['swell', 'was killed after it had grown'],
  ['block', 'was blocked for 20s'],
];

test.each(isLong ? CULPRITS : CULPRITS.slice(0, 1))(
  'a run whose tool does "%s" to every bot is ended and cleaned up, and the runs beside it complete',
  async (how, cause) => {
    const culprit = {
      steps: [mark('lock'), { id: 'work', action: 'misbehave', how }],
      finally: [mark('unlock')],
    };
    const rig = await startRig({
      skills: { culprit },
      config: { tool_modules: ['./culprit.mjs'] },
      files: {
        'culprit.mjs': culpritModule,
        'policies/marks.yaml': { policies: [{ ...allow('leave_mark'), name: 'marks' }] },
      },
      env: { NODE_OPTIONS: '--max-old-space-size=192' },
    });
    const release = await holdRunsAt(rig, [/^[^/]+$/, /hold.a/, /hold.b/]);
    void rig.people.member.command('/culprit', 'other').catch(() => {});

    expect(await supervise(rig, 'culprit', how === 'block')).toBeLessThanOrEqual(3);
    release();
    const [{ status, error }] = (await rig.cli('audit export --skill culprit --json')).json;
    expect([status, JSON.stringify(error)]).toEqual(['failed', expect.stringContaining(cause)]);
    expect(readFileSync(rig.project.path('marks'), 'utf8')).toBe('lock\nunlock\n');
    expect(await expectPromisesKept(rig)).toHaveLength(3);
  },
  10 * MINUTE,
);

test(
  'a healthy run outlives kills right after each claim, in its call, and of its own process',
  async () => {
    const patient = {
      constraints: { max_api_calls: 1 },
      steps: [{ id: 'find', action: 'look_up', inputs: { ref: 'patient' } }],
    };
    const rig = await startRig({ skills: { patient } });
    const stopHolding = rig.service.meddle(() => new Promise(() => {}));
    const afterNextCall = async () => {
      const { length } = rig.service.received;
      await eventually(() => rig.service.received.length > length);
    };
    await Promise.all([afterNextCall(), rig.people.member.command('/patient', 'general')]);

    for (let kill = 0; kill < (isLong ? 25 : 12); kill++) {
      await rig.kill();
      const { epoch } = rowOf(rig, 'patient');
      restart(rig);
      await eventually(() => rowOf(rig, 'patient').epoch > epoch);
    }
    for (let kill = 0; kill < 3; kill++) {
      await afterNextCall();
      await rig.kill();
      restart(rig);
    }
    for (let kill = 0; kill < 3; kill++) {
      await afterNextCall();
      const { pid } = rig.bots[0];
      const [child] = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ');
      expect(readFileSync(`/proc/${child}/cmdline`, 'utf8')).toContain('isolated.js');
      process.kill(Number(child), 'SIGKILL');
    }

    stopHolding();
    await eventually(() => !LIVE.test(rowOf(rig, 'patient').status));
    expect(rowOf(rig, 'patient').status).toBe('completed');
  },
  10 * MINUTE,
);
