import { renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FileScanner } from '../../src/catalog/files/watch.js';
import { systemClock } from '../../src/core/system.js';
import { eventually } from '../support/cli.js';
import { folderWith } from './project.js';

let scanner;
beforeEach(() => (scanner = new FileScanner(systemClock)));
afterEach(() => scanner.close());

const others = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`skills/other/${n}.md`, '']));

test('a change event brings the next scan forward, also after an editor replaced the file', async () => {
  const folder = folderWith({ 'skillrail.yml': '', 'skills/a/skill.yaml': '' });
  const paths = ['skillrail.yml', 'skills'].map((name) => join(folder, name));
  // With a clock that stands still, only a change event can make a scan due.
  scanner = new FileScanner({ monotonic: () => 1 });
  await scanner.scan(paths);
  expect(scanner.isDue).toBe(false);
  for (const name of ['skills/a/skill.yaml', 'skillrail.yml', 'skillrail.yml']) {
    const before = await scanner.scan(paths);
    writeFileSync(join(folder, 'saved'), before);
    renameSync(join(folder, 'saved'), join(folder, name));
    await eventually(() => scanner.isDue);
    expect(await scanner.scan(paths)).not.toBe(before);
  }
});

test('a swapped link, which gives no event, is found after the rest', async () => {
  const folder = folderWith({ ...others(100), 'v1/a.yaml': 'one', 'v2/a.yaml': 'two' });
  symlinkSync('v1', join(folder, 'data'));
  symlinkSync('../data/a.yaml', join(folder, 'skills/a.yaml'));
  const scan = () => scanner.scan([join(folder, 'skills')]);
  const before = await scan();

  symlinkSync('v2', join(folder, 'next'));
  renameSync(join(folder, 'next'), join(folder, 'data'));
  await eventually(() => scanner.isDue);
  expect(await scan()).not.toBe(before);
});
