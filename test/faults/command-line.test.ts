import { setTimeout as delay } from 'node:timers/promises';
import { textOf } from '../../src/authoring/playground/stand-in/index.js';
import { dice, isLong, MINUTE } from './form.js';
import { expectPromisesKept } from './promises.js';
import { startRig } from './rig.js';

test(
  'the command line starts, approves and backs up beside the bot, and may be killed at it',
  async () => {
    const rig = await startRig();
    const { service, people, slack } = rig;
    const roll = dice('command line');
    const run = (order) => `run order --as UMEMBER -i order=${order} --json`;

    for (let round = 0; round < (isLong ? 4 : 1); round++) {
      const [finished, killed] = [1000 + round, 2000 + round].map((n) => `order-${n}`);
      let toGo = roll(6);
      const held = service.holdNext(({ ref }) => ref.startsWith(killed) && toGo-- === 0);
      const victim = rig.launch(run(killed));
      const [asked, , release] = await Promise.all([rig.cli(run(finished)), people.order(), held]);
      await victim.kill();
      release();
      expect(asked.code).toBe(4);

      // The admin clicks as the command line approves, and only one of them can count.
      const request = asked.json.approval_id;
      await slack.until(
        () => people.admin.dm().some((card) => textOf(card).includes(`#${request}`)),
        MINUTE,
      );
      const approving = rig.cli(`approve ${request} --as UADMIN`);
      const copying = rig.cli(`backup backups/${round}.db`);
      await delay(roll(3000));
      people.attend();
      expect((await copying).code).toBe(0);
      const { code, stderr } = await approving;
      expect(code === 0 ? 'won' : stderr).toMatch(/^won$|already approved/);
      await people.leave();
    }
    const records = await expectPromisesKept(rig);
    expect(records.map(({ approved_by }) => approved_by)).toEqual(
      Array(isLong ? 12 : 3).fill(['UADMIN']),
    );
  },
  8 * MINUTE,
);
