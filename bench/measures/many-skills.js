import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { load } from 'js-yaml';
import { spawnBot, startSlack } from '../support/bot.js';
import { median, shown, spread, under } from '../support/figures.js';
import { shippedProject } from '../support/project.js';

const SKILLS = 500;
/** V8 collects the garbage of the start during its first idle half-minute. */
const SETTLE_MS = 45_000;
const IDLE_MS = 60_000;
const EDITS = 5;
const PATIENCE_MS = 120_000;

/** The shipped skills, and copies of their folders under other names. Gives each skill's file. */
function fillWithCopies(folder) {
  const fileOf = (name) => join(folder, name, 'skill.yaml');
  const shipped = readdirSync(folder).filter((name) => !name.startsWith('_'));
  // Copies of a trigger would compete for its alerts.
  const models = shipped.filter((name) => !load(readFileSync(fileOf(name), 'utf8')).trigger);
  const copies = Array.from({ length: SKILLS - shipped.length }, (_, n) => {
    const name = `skill-${n}`;
    cpSync(join(folder, models[n % models.length]), join(folder, name), { recursive: true });
    setKey(fileOf(name), 'name', name);
    return name;
  });
  return [...shipped, ...copies].map((name) => ({ name, file: fileOf(name) }));
}

function setKey(file, key, value) {
  const line = new RegExp(`^${key}: .*`, 'm');
  writeFileSync(file, readFileSync(file, 'utf8').replace(line, `${key}: ${value}`));
}

async function costOf(bot, work) {
  const [processorBefore, start] = [bot.processorMs(), performance.now()];
  await work();
  return { ms: performance.now() - start, processorMs: bot.processorMs() - processorBefore };
}

/** Resolves once the bot has logged each of these skills as changed, and no other. */
async function edit(bot, skills, description) {
  for (const { file } of skills) setKey(file, 'description', description);
  const line = await Promise.race([bot.says('Reloaded'), sleep(PATIENCE_MS)]);
  if (!line) throw new Error('The bot did not reload after an edit.');
  const { msg, changed } = JSON.parse(line);
  const names = new Set(skills.map(({ name }) => name));
  if (msg !== 'Reloaded' || !isDeepStrictEqual(new Set(changed), names))
    throw new Error(`The reload does not match the edit: ${line}`);
}

export default async function () {
  const file = shippedProject();
  // Before the copies, since a Slack app may have only 50 commands.
  const slack = await startSlack(file);
  const skills = fillWithCopies(join(dirname(file), 'skills'));
  const bot = await spawnBot(file, slack, { showsWarnings: false });
  if (bot.skills !== SKILLS) throw new Error(`The bot loaded ${bot.skills} of ${SKILLS} skills.`);

  await sleep(SETTLE_MS);
  const idle = await costOf(bot, () => sleep(IDLE_MS));
  const ofOne = [];
  for (const skill of skills.slice(-EDITS))
    ofOne.push(await costOf(bot, () => edit(bot, [skill], 'Edited alone')));
  const ofAll = await costOf(bot, () => edit(bot, skills, 'Edited with all the others'));
  await bot.stop();

  const [times, processorTimes] = ['ms', 'processorMs'].map((key) => ofOne.map((it) => it[key]));
  const share = median(processorTimes) / ofAll.processorMs;
  return [
    under(
      `Idle use of one core, with ${SKILLS} skills`,
      (idle.processorMs / idle.ms) * 100,
      2,
      '%',
    ),
    { what: 'One edit to its reload', figure: spread(times, ' ms') },
    { what: 'Processor time for that', figure: spread(processorTimes, ' ms') },
    {
      what: `Against the processor time after an edit to all ${SKILLS}`,
      figure: `${shown(share)} × (of ${shown(ofAll.processorMs)} ms)`,
    },
  ];
}
