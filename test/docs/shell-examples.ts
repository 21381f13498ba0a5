import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { root, skillrail } from '../support/cli.js';
import { shippedProject } from '../support/shipped.js';
import { commandsIn } from './command-lines.js';
import { examples } from './manual.js';
import { isWholeSkill, skillNameOf } from './yaml-examples.js';

const REPORT = 'weekly-sales-report';

/** Words that a reader replaces, and how the test gets a real one. */
const placeholders = {
  RUN: async (project) =>
    (await skillrail(project, `run ${REPORT} --as sales@example.com --json`)).json.run_id,
  'SEQ:HASH': async (project) => (await skillrail(project, 'audit verify --json')).json.head,
};

export async function expectCommandsToWork({ page, text, notes }) {
  const project = sampleProject(page, text);
  // Some commands need the state file, which the first start makes.
  await (await project.open()).close();
  const words = commandsIn(text).flat();
  const real = {};
  for (const [word, find] of Object.entries(placeholders))
    if (words.includes(word)) real[word] = await find(project);
  await runCommands(project.folder, { text, notes }, real);
}

/** Runs a block's commands, checks their exit codes, and returns all that they printed. */
export async function runCommands(folder, { text, notes }, real = {}) {
  let printed = '';
  const expected = notes.exits?.split(/,\s*/).map(Number) ?? [];
  for (const [program, ...words] of commandsIn(text)) {
    const args = words.map((word) => real[word] ?? word);
    if (program === 'mkdir') mkdirSync(join(folder, args.at(-1)), { recursive: true });
    else if (program === 'cd') folder = join(folder, args[0]);
    else if (program === 'skillrail') {
      const { code, stdout, stderr } = await skillrail({ folder }, args);
      if (code !== (expected.shift() ?? 0))
        throw new Error(`skillrail ${args.join(' ')} exited with ${code}:\n${stdout}${stderr}`);
      printed += stderr + stdout;
    } else
      throw new Error(`"${String(program)}" cannot be run here. Say why: <!-- not run: REASON -->`);
  }
  return printed;
}

/** A checkout, to which the reader has added the page's skills. */
function sampleProject(page, script) {
  const project = shippedProject();
  const isNeeded = (name) => script.includes(name) && !script.includes(`--skill ${name}`);
  // With every skill and case, `skillrail test` would repeat test/harness/shipped.test.ts.
  for (const name of readdirSync(project.path('skills')))
    if (!name.startsWith('_') && name !== REPORT && !isNeeded(name))
      rmSync(project.path(`skills/${name}`), { recursive: true });
  const reportTests = `skills/${REPORT}/tests.yaml`;
  const { tests, ...rest } = load(readFileSync(project.path(reportTests), 'utf8'));
  project.write(reportTests, { ...rest, tests: tests.slice(-1) });
  cpSync(`${root}examples`, project.path('examples'), { recursive: true });
  for (const skill of examples.filter(isWholeSkill))
    if (skill.page === page && !skill.notes['tested in'])
      project.write(`skills/${skillNameOf(skill)}.yaml`, skill.text);
  return project;
}
