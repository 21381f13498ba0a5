import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { root } from '../support/cli.js';
import { pageAt, pages, readPage } from './manual.js';

const linking = [...pages, readPage('CHANGELOG.md')];

test.each(linking)('the links of $path lead somewhere', ({ path, links }) => {
  const broken = links.filter((link) => {
    if (URL.canParse(link)) return false;
    const [file, anchor] = link.split('#');
    const target = file ? posix.join(posix.dirname(path), file) : path;
    return anchor ? !pageAt(target)?.anchors.includes(anchor) : !existsSync(root + target);
  });
  expect(broken).toEqual([]);
});

test('the files and folders that the architecture page names exist', () => {
  const text = readFileSync(`${root}docs/architecture.md`, 'utf8');
  const paths = [...text.matchAll(/`((?:[a-z-]+\/)+(?:[a-z-]+\.ts)?)`/g)].map(([, path]) => path);
  const exists = (path) => ['', 'src/', 'test/'].some((top) => existsSync(root + top + path));
  expect(paths.length).toBeGreaterThan(50);
  expect(paths.filter((path) => !exists(path))).toEqual([]);
});
