// Installs Skillrail in an empty folder, and takes a new user's first steps there.
// It packs this checkout, or takes what its argument names, such as git+file:///path/to/clone.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

const checkout = fileURLToPath(new URL('../..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'skillrail-install-'));
const project = join(scratch, 'our-bot');
const installed = join(project, 'node_modules/skillrail');
const bin = join(project, 'node_modules/.bin/skillrail');
const asNewUser = { cwd: project, env: { PATH: process.env.PATH } };

function run(program, args, options) {
  console.log(`$ ${program === bin ? 'skillrail' : program} ${args.join(' ')}`);
  const stdio = ['ignore', 'pipe', 'inherit'];
  return execFileSync(program, args, { encoding: 'utf8', stdio, ...options });
}

const skillrail = (args) => JSON.parse(run(bin, [...args.split(' '), '--json'], asNewUser));

function pack() {
  // What is left of a source file that has since been deleted.
  mkdirSync(join(checkout, 'dist'), { recursive: true });
  writeFileSync(join(checkout, 'dist/stale.js'), '');
  run('npm', ['pack', '--silent', '--pack-destination', scratch], { cwd: checkout });
  return join(scratch, readdirSync(scratch)[0]);
}

function install(source) {
  mkdirSync(project);
  // Where SQLite has to be compiled, it takes a fraction of the time unoptimised.
  const options = { cwd: project, env: { ...process.env, CFLAGS: '-O0', CXXFLAGS: '-O0' } };
  run('npm', ['init', '--yes'], options);
  run('npm', ['pkg', 'set', 'allowScripts.better-sqlite3=true', '--json'], options);
  console.log(run('npm', ['install', '--no-audit', '--no-fund', source], options));
}

function checkContents() {
  const files = readdirSync(installed, { recursive: true }).filter(
    (name) => !name.startsWith('node_modules'),
  );
  const unwanted = /tsbuildinfo|stale\.js|^(src|test)\/|(^|\/)\.env$|\.db$/;
  assert.deepEqual(
    files.filter((name) => unwanted.test(name)),
    [],
  );
  for (const page of readdirSync(join(checkout, 'docs')))
    assert.ok(files.includes(`docs/${page}`), `docs/${page} is missing`);
  const probe = "import { defineTool } from 'skillrail'; console.log(typeof defineTool)";
  assert.equal(run('node', ['--input-type=module', '-e', probe], asNewUser), 'function\n');
}

function checkFirstSteps() {
  const { created } = skillrail('init --pack sre');
  assert.ok(created.includes('.gitignore') && created.includes('.env.template'));
  skillrail('new stand-up');
  assert.deepEqual(skillrail('validate'), { diagnostics: [] });

  const { tests, failed } = skillrail('test');
  assert.equal(failed, 0);
  for (const name of ['weekly-sales-report', 'stand-up', 'sensitive-data'])
    assert.ok(
      tests.some(({ subject }) => subject === name),
      `${name} was not tested`,
    );

  const report = skillrail('run weekly-sales-report --as sales@example.com');
  assert.equal(report.status, 'completed');
  assert.ok(report.outputs.total_sales > 0);
  assert.ok(report.labels.includes('sample data'));
  assert.equal(report.artifacts[0].media_type, 'image/png');

  const skill = join(project, 'skills/stand-up/skill.yaml');
  const schema = join(dirname(skill), /\$schema=(.*)/.exec(readFileSync(skill, 'utf8'))[1]);
  assert.equal(schema, join(installed, 'schemas/skill.json'));
  assert.ok(existsSync(schema));
}

async function checkPlayground() {
  console.log('$ skillrail playground');
  const stdio = ['ignore', 'pipe', 'inherit'];
  const child = spawn(bin, ['playground', '--port', '0'], { ...asNewUser, stdio });
  const closed = once(child, 'close');
  try {
    let url;
    for await (const line of createInterface(child.stdout)) {
      url = /http:\S+/.exec(line)?.[0];
      if (url) break;
    }
    assert.ok(url, 'The playground ended before it printed its address.');
    const token = new URL(url).searchParams.get('token');
    const files = ['main.js', 'layout.css', 'marked.js'].map((name) => `/page/${token}/${name}`);
    for (const path of [url, ...files])
      assert.equal((await fetch(new URL(path, url))).status, 200, path);
  } finally {
    child.kill();
    await closed;
  }
}

try {
  install(process.argv[2] ?? pack());
  checkContents();
  checkFirstSteps();
  await checkPlayground();
  console.log('The installed copy works.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
