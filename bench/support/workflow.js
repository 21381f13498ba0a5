/** The same for every contestant: four reads and a write, with any approval before the third. */
export const STEPS = ['one', 'two', 'three', 'four', 'five'];
export const APPROVED_STEP = 'three';
export const WRITING_STEP = 'five';

const WORDS = 'Order 1042 was packed on Monday and left the depot by noon. '.repeat(18);

export const tally = { steps: 0 };

/** A step's work: 1 KB that no other step gives, so that no store can keep one copy for all. */
export function perform(run, step) {
  tally.steps++;
  return `${run} ${step} ${WORDS}`.slice(0, 1024);
}

export function assertPerformed(name, steps, runs) {
  if (steps !== runs * STEPS.length)
    throw new Error(`${name} performed ${steps} steps in ${runs} runs.`);
}

/** Keeps `atOnce` runs going for this long. Gives how many finished, and how many a second. */
export async function runFor(ms, atOnce, run) {
  const start = performance.now();
  const runs = await keepBusy(atOnce, () => performance.now() - start < ms, run);
  return { runs, rate: (runs * 1000) / (performance.now() - start) };
}

/** Keeps `atOnce` calls of the work going for as long as `goesOn` says, and counts them. */
export async function keepBusy(atOnce, goesOn, work) {
  let begun = 0;
  const lane = async () => {
    while (goesOn(begun)) await work(begun++);
  };
  await Promise.all(Array.from({ length: atOnce }, lane));
  return begun;
}
