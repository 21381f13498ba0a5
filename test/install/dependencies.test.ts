import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { root } from '../support/cli.js';
import { makeProject } from '../support/project.js';

const IMPORT =
  /(?:^(?:import|export|\}).* from |\bimport\(|import\.meta\.url\)(?:\.resolve)?\()'([^.'][^']*)'/gm;

const manifest = readFileSync(`${root}package.json`, 'utf8');
const lockfile = readFileSync(`${root}package-lock.json`, 'utf8');

test('the source imports exactly the packages in "dependencies", and pg-boss as a peer', () => {
  const imported = readdirSync(`${root}src`, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => [...readFileSync(`${root}src/${file}`, 'utf8').matchAll(IMPORT)])
    .map(([, specifier]) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0])
    .filter((name) => !name.startsWith('node:'));
  const { dependencies, peerDependencies, imports } = JSON.parse(manifest);
  const packages = new Set(imported.filter((name) => !(name in imports)));
  expect([packages.delete('pg-boss'), Object.keys(peerDependencies)]).toEqual([true, ['pg-boss']]);
  expect([...packages].sort((a, b) => (a < b ? -1 : 1))).toEqual(Object.keys(dependencies));
});

/** The packages whose "engines" npm warns about on this Node. */
function unsupportedPackages(...flags) {
  const files = { 'package.json': manifest, 'package-lock.json': lockfile };
  const { status, stderr } = spawnSync(
    'npm',
    ['ci', '--dry-run', '--offline', '--ignore-scripts', '--loglevel=warn', ...flags],
    { cwd: makeProject({ files }).folder, encoding: 'utf8' },
  );
  expect({ status, stderr }).toMatchObject({ status: 0 });
  return [...stderr.matchAll(/EBADENGINE +package: '(.+)@/g)].map(([, name]) => name);
}

test('every package that users get supports this Node', () => {
  expect(unsupportedPackages('--omit=dev')).toEqual([]);
});

// No pg-boss that declares Node 20 has job heartbeats, and the build and the tests need the package.
test('in a clone, only pg-boss may ask for a later Node', () => {
  const [major, minor] = process.versions.node.split('.').map(Number);
  const isSupported = major > 22 || (major === 22 && minor >= 12);
  expect(unsupportedPackages()).toEqual(isSupported ? [] : ['pg-boss']);
});

test('"allowScripts" decides every install script, and users need only better-sqlite3\'s', () => {
  const scripted = Object.entries(JSON.parse(lockfile).packages)
    .filter(([path, { hasInstallScript }]) => path && hasInstallScript)
    .map(([path, { dev }]) => ({ name: path.split('node_modules/').at(-1), dev }));
  const { allowScripts } = JSON.parse(manifest);
  expect(scripted.filter(({ name }) => !(name in allowScripts))).toEqual([]);
  expect(scripted.filter(({ dev }) => !dev)).toEqual([{ name: 'better-sqlite3' }]);
});

test('the lockfile names no registry, so it installs from any', () => {
  expect(lockfile).not.toContain('"resolved"');
});

// npm 11 warns about "prepare" in any tarball. "prepack" builds for `npm pack` instead, and
// "postprepare" for `npm ci` and for an install from git.
test('Skillrail has no script that npm asks its users to approve', () => {
  const needApproval = ['preinstall', 'install', 'postinstall', 'prepare'];
  expect(needApproval.filter((name) => name in JSON.parse(manifest).scripts)).toEqual([]);
});
