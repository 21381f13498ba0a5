// Installs Skillrail in an empty folder, and takes a new user's first steps there.
// It packs this checkout, or takes what its argument names, such as git+file:///path/to/clone.
import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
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

/** better-sqlite3 12, the last major for Node 20, needs prebuild-install. A git URL has no hash. */
const UNAVOIDABLE = /deprecated prebuild-install@|skipping integrity check for git dependency/;

function run(program, args, options) {
  console.log(`$ ${program === bin ? 'skillrail' : program} ${args.join(' ')}`);
  const stdio = ['ignore', 'pipe', 'inherit'];
  return execFileSync(program, args, { encoding: 'utf8', stdio, ...options });
}

const skillrail = (args) => JSON.parse(run(bin, [...args.split(' '), '--json'], asNewUser));

function pack() {
  // Stands for the output of a deleted source file, which must not be packed.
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

  console.log(`$ npm install ${source}`);
  const args = ['install', '--no-audit', '--no-fund', '--loglevel=warn', source];
  const { status, stdout, stderr } = spawnSync('npm', args, { ...options, encoding: 'utf8' });
  console.log(stdout + stderr);
  assert.equal(status, 0);
  assert.deepEqual(
    stderr.split('\n').filter((line) => line.startsWith('npm warn') && !UNAVOIDABLE.test(line)),
    [],
  );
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
  for (const name of ['LICENSE', 'NOTICE', 'licenses/LICENSE-d3'])
    assert.ok(files.includes(`dist/vendor/echarts/${name}`), `ECharts's ${name} is missing`);
  for (const name of ['typebox', 'kysely'])
    assert.ok(files.includes(`dist/vendor/${name}/LICENSE`), `${name}'s licence is missing`);
  const probe = `import { defineTool, SkillrailError } from 'skillrail';
    console.log(typeof defineTool, SkillrailError.name)`;
  const printed = run('node', ['--input-type=module', '-e', probe], asNewUser);
  assert.equal(printed, 'function SkillrailError\n');
}

/** The tarball has only some of the declaration files, so the compiler must find all that it needs. */
function checkTypes() {
  writeFileSync(join(project, 'probe.mts'), "export * from 'skillrail';\n");
  const args = ['--noEmit', '--strict', '--module', 'nodenext', 'probe.mts'];
  run(join(checkout, 'node_modules/.bin/tsc'), args, { ...asNewUser, stdio: 'inherit' });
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

function checkMissingOptionalPackage() {
  assert.ok(!existsSync(join(project, 'node_modules/pg-boss')), 'pg-boss was installed');
  const config = 'roles: { admin: [admin@example.com] }\nstate: postgres://127.0.0.1:1/skillrail\n';
  writeFileSync(join(project, 'cluster.yml'), config);
  console.log('$ skillrail doctor --config cluster.yml');
  const args = ['doctor', '--config', 'cluster.yml', '--json'];
  const { stdout } = spawnSync(bin, args, { ...asNewUser, encoding: 'utf8' });
  const check = JSON.parse(stdout).checks.find(({ message }) => message.includes('pg-boss'));
  assert.equal(check?.status, 'failed');
  assert.match(check.fix, /npm install pg-boss@12$/);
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
  checkTypes();
  checkFirstSteps();
  checkMissingOptionalPackage();
  await checkPlayground();
  console.log('The installed copy works.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
