// Replaces the command's files in dist/ with a bundle, because Node takes longer to find and link its
// 1,400 modules than to run them. The other files stay as tsc wrote them, for child processes, bench/
// and scripts/.
import { cpSync, readFileSync, rmSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { build } from 'esbuild';

/** Bundled together, so that a user's tool module gets the command's own TypeBox and errors. */
const ENTRIES = ['src/cli/main.ts', 'src/cli/isolated.ts', 'src/index.ts'];

/** The packages of hundreds of files, each with its licence. The others stay in node_modules. */
const INLINED = { typebox: 'license', kysely: 'LICENSE' };

const externalPackages = {
  name: 'external-packages',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, kind }) => ({
      external: kind !== 'entry-point' && !Object.hasOwn(INLINED, path),
    }));
  },
};

/** Modules find files relative to `import.meta.url`, so each keeps the URL that it has unbundled. */
const unbundledUrls = {
  name: 'unbundled-urls',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const built = relative('src', path).replaceAll(sep, '/').replace(/ts$/, 'js');
      const url = `import.meta.resolve('#dist/${built}')`;
      const contents = readFileSync(path, 'utf8').replaceAll('import.meta.url', url);
      return { contents, loader: 'ts' };
    });
  },
};

rmSync('dist/chunks', { recursive: true, force: true });
await build({
  entryPoints: ENTRIES,
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  // Logs give an error's class, and stack traces each function, by name.
  keepNames: true,
  // What the source imports at first use is still loaded at first use.
  splitting: true,
  chunkNames: 'chunks/[name]-[hash]',
  plugins: [externalPackages, unbundledUrls],
});

for (const [name, licence] of Object.entries(INLINED))
  cpSync(`node_modules/${name}/${licence}`, `dist/vendor/${name}/LICENSE`);
