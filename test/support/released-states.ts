// What the command line of each release wrote to `state.db`, and what it then said of it.
// A fixture is never written again: a new format gets a new one.
import { cpSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { jumpingClock } from './fakes.js';
import { makeProject } from './project.js';

function released(format, { writtenBy, ...facts }) {
  const folder = fileURLToPath(new URL(`../store/fixtures/format-${format}`, import.meta.url));
  const read = (name) => readFileSync(`${folder}/${name}`, 'utf8');
  const env = { SKILLRAIL_AUDIT_KEY: `the-key-of-the-format-${format}-fixture` };

  /** A copy of its project, not yet migrated. The clock starts just after the last event. */
  function copy() {
    const project = makeProject({ sql: read('shop.sql') });
    cpSync(folder, project.folder, { recursive: true });
    const clock = jumpingClock(Date.parse(writtenBy));
    return { ...project, clock, open: (ports = {}) => project.open({ clock, env, ...ports }) };
  }
  return { format, ...facts, env, records: JSON.parse(read('audit.json')), copy };
}

export const format1 = released(1, {
  writtenBy: '2026-12-27T13:00:00Z',
  runs: {
    report: 'k2u99p6fnmyu',
    failed: 'q7catdf2275x',
    approved: '9gjsf84ybjj6',
    waiting: '2s24xmy7f5jv',
  },
  head: '16:11869731566af89c0b9381d3e205c94ef126bdd9da835c6131ae1c27d1f4a98c',
});

/** In this one, the skill `stock` is also paused. */
export const format2 = released(2, {
  writtenBy: '2026-12-29T16:00:00Z',
  runs: {
    report: '2xk5t6rs52mb',
    failed: '2xmm6jn7j3qc',
    approved: '2xnw2nkmut3a',
    waiting: '2xrw74k2ccje',
  },
  head: '16:106a18074b5ca4665049cc79022d44b9aa2acf508d1783db5472ce258628430d',
});

/** As format 2, with an error and the pause's reason kept beside their events. */
export const format3 = released(3, {
  writtenBy: '2026-12-31T09:40:00Z',
  runs: {
    report: 'p5mv67pn99wa',
    failed: 'p5r25z6wk656',
    approved: 'p5tgka3fjk65',
    waiting: 'p623yk644rhe',
  },
  head: '16:10f81fe86ae29320de6d639fc1f92d9713377539f6fcd78c95d7209acdfdc647',
});

/** The same work as in format 3. */
export const format4 = released(4, {
  writtenBy: '2027-01-01T00:30:00Z',
  runs: {
    report: '98aeknfhq6na',
    failed: '98bnbmdsyqb7',
    approved: '98c8svagwnb5',
    waiting: '98dfhzfp7h3w',
  },
  head: '16:6197b4c57b62ba67f392743012ecdc56f0cc9ed8205b249d875656309678fb9b',
});

/** The same work as in format 3. */
export const format5 = released(5, {
  writtenBy: '2027-01-01T06:00:00Z',
  runs: {
    report: 'fuypvab9yjry',
    failed: 'fuzs9tdpe4gy',
    approved: 'fv2m7wgg5ruu',
    waiting: 'fv4grm4yzun3',
  },
  head: '16:b98b2eade18e87b325c6dc23e286cb7a86e46e9d18783ce9f7602aec9823ae14',
});
