import { spawnSync } from 'node:child_process';
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eachOf, ratioOf, takeTurns } from '../support/contest.js';
import { scratchFolder } from '../support/scratch.js';
import { BASELINE, BASELINE_TREE, cliOf, THIS_TREE } from '../support/trees.js';

export { installBaseline as install } from '../support/trees.js';

const NOW = 'this tree';
const TREES = { [NOW]: THIS_TREE, [BASELINE]: BASELINE_TREE };

/** `workIn` reads what a command did from its output. Both trees must do the same. */
const COMMANDS = {
  validate: {
    args: ['validate'],
    rounds: 5,
    share: 0.5,
    workIn: (output) => /\d+ skills and \d+ policies/.exec(output)?.[0],
  },
  test: {
    args: ['test', '--json'],
    rounds: 1,
    share: 0.25,
    workIn: (output) => `${JSON.parse(output).passed} cases`,
  },
};

const BAD_SYNTAX = {
  sql: { action: 'database_query', query: 'select from from where (' },
  javascript: { action: 'execute_code', language: 'javascript', code: 'return {{;' },
  python: { action: 'execute_code', language: 'python', code: 'def (:' },
};

/** The baseline's project, with an empty home and temporary folder, so that no cache is there yet. */
function freshProject(tree) {
  const folder = scratchFolder();
  for (const name of ['skills', 'policies', 'skillrail.yml'])
    cpSync(join(BASELINE_TREE, name), join(folder, name), { recursive: true });
  const env = { PATH: process.env.PATH, HOME: scratchFolder(), TMPDIR: scratchFolder() };
  const skillrail = (args) =>
    spawnSync(process.execPath, [cliOf(tree), ...args], { cwd: folder, env, encoding: 'utf8' });
  return { folder, skillrail };
}

function coldThenWarm(name, { args, workIn }) {
  const { skillrail } = freshProject(TREES[name]);
  function once() {
    const start = performance.now();
    const { status, stdout, stderr } = skillrail(args);
    const seconds = (performance.now() - start) / 1000;
    const work = status === 0 && workIn(stdout);
    if (!work) throw new Error(`"skillrail ${args[0]}" failed in ${name}:\n${stderr}${stdout}`);
    return { seconds, work };
  }
  const [cold, warm] = [once(), once()];
  return { cold: cold.seconds, warm: warm.seconds, work: [cold.work, warm.work] };
}

/** Dropping the syntax checks, or a cache that misses an edit, would make `validate` quick. */
function assertChecksSyntax() {
  const { folder, skillrail } = freshProject(THIS_TREE);
  skillrail(['validate']);
  for (const [name, step] of Object.entries(BAD_SYNTAX)) {
    const steps = [{ id: 'broken', ...step }];
    const skill = { name, description: name, permissions: ['everyone'], steps };
    writeFileSync(join(folder, 'skills', `${name}.yaml`), JSON.stringify(skill));
  }
  const { diagnostics } = JSON.parse(skillrail(['validate', '--json']).stdout);
  for (const name of Object.keys(BAD_SYNTAX)) {
    if (
      !diagnostics.some(
        ({ file, message }) => file.endsWith(`${name}.yaml`) && /syntax/i.test(message),
      )
    )
      throw new Error(`"skillrail validate" missed a syntax error in ${name}.`);
  }
}

export default async function () {
  assertChecksSyntax();
  const rows = [];
  for (const [verb, command] of Object.entries(COMMANDS)) {
    const turn = (name) => coldThenWarm(name, command);
    const rounds = await takeTurns(Object.keys(TREES), turn, command.rounds);
    const works = new Set(rounds.flatMap(Object.values).flatMap(({ work }) => work));
    if (works.size > 1) throw new Error(`"${verb}" did unlike work: ${[...works].join('; ')}.`);
    for (const state of ['cold', 'warm']) {
      const what = `${verb}, ${[...works][0]}, ${state}`;
      rows.push(
        ...eachOf(rounds, state, what, ' s'),
        ratioOf(rounds, state, [NOW, BASELINE], {
          what: `${what}, against ${BASELINE}`,
          target: `at most ${command.share} ×`,
          isMet: (ratio) => ratio <= command.share,
        }),
      );
    }
  }
  return rows;
}
