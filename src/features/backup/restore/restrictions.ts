import type { StoreContext } from '../../../store/context.js';
import { AutonomyStore } from '../../autonomy/store.js';
import { PauseSwitch } from '../../pauses/switch.js';
import type { Restrictions } from './replaced-state.js';

/** Repeats on the restored state the pauses and demotions that came after its backup. */
export async function keepRestrictions(
  context: StoreContext,
  { pauses, promotions }: Restrictions,
): Promise<void> {
  for (const pause of pauses) await new PauseSwitch(context).pause(pause, 'cli');

  const autonomy = new AutonomyStore(context);
  for (const old of await autonomy.promotions()) {
    const stands = promotions.some(
      ({ skill, step, hash, level }) =>
        skill === old.skill &&
        step === old.step &&
        hash === old.hash &&
        (level === old.level || level === 'automatic'),
    );
    if (!stands)
      await autonomy.demote(old, { reason: 'It was demoted after the restored backup.' });
  }
}
