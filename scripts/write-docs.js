// Regenerates the manual's generated parts from schemas/*.json and the built command.
// With --check it writes nothing, names the stale pages and exits with 1.
//
// A page asks for a table with a pair of comments:
//
//   <!-- generated: config.limits -->
//   <!-- end generated -->
//
// The name is "commands", "actions", or a path into config, skill, step, policy or agent.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { format, resolveConfig } from 'prettier';
import { commandTable } from './docs/commands.js';
import { actionTable, keyTable } from './docs/keys.js';
import { anchorOf } from './docs/markdown.js';

const REGION = /<!-- generated: (\S+) -->[^]*?<!-- end generated -->/g;
const TOOLS_PAGE = 'reference/tools.md';

const root = fileURLToPath(new URL('..', import.meta.url));
const { values: options } = parseArgs({
  options: { check: { type: 'boolean' }, docs: { type: 'string', default: join(root, 'docs') } },
});

const pages = readdirSync(options.docs, { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({ path, text: readFileSync(join(options.docs, path), 'utf8') }));

/** For each table, its page and the heading above it, so that other tables can link to it. */
const places = pages.flatMap(({ path, text }) =>
  [...text.matchAll(REGION)].map(({ 1: name, index }) => {
    const prose = text.slice(0, index).replace(/```[^]*?```/g, '');
    return { name, path, anchor: anchorOf([...prose.matchAll(/^#+ (.*)/gm)].at(-1)[1]) };
  }),
);

for (const page of pages) {
  const text = await regenerate(page);
  if (text === page.text) continue;
  if (options.check) {
    console.error(`docs/${page.path} is stale. Run: node scripts/write-docs.js`);
    process.exitCode = 1;
  } else writeFileSync(join(options.docs, page.path), text);
}

async function regenerate({ path, text }) {
  if (path === TOOLS_PAGE) {
    const args = [join(root, 'dist/cli/main.js'), 'tools', '--markdown'];
    return execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  }
  if (!places.some((place) => place.path === path)) return text;
  const filled = text.replace(
    REGION,
    (_, name) => `<!-- generated: ${name} -->\n\n${tableFor(name, path)}\n\n<!-- end generated -->`,
  );
  const style = await resolveConfig(join(root, 'docs', path));
  return format(filled, { ...style, parser: 'markdown' });
}

function tableFor(name, from) {
  if (name === 'commands') return commandTable();
  if (name === 'actions') return actionTable();
  const links = places.map(({ name: other, path, anchor }) => [
    other,
    `${path === from ? '' : posix.relative(posix.dirname(from), path)}#${anchor}`,
  ]);
  return keyTable(name, new Map(links));
}
