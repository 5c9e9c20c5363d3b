// Rebuilds dist/. With arguments (`cli`, `action`), only those bundles.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { build, transform } from 'esbuild';
import { formatLicenses } from './licenses.js';

/** ncc cannot read TypeScript 7, so it bundles what `emitModules` writes here. */
const EMIT_DIRECTORY = '.cache/emit';
const bundleNames = process.argv.length > 2 ? process.argv.slice(2) : ['cli', 'action'];

/**
 * The ES module builds of packages whose default build is CommonJS. ncc removes their unused code, and this build of
 * `yaml` does not read `process.env` for every token.
 */
const MODULE_BUILDS = {
  yaml: 'node_modules/yaml/browser/index.js',
  'jsonc-parser': 'node_modules/jsonc-parser/lib/esm/main.js',
};

const runNodeScript = (...args) => promisify(execFile)(process.execPath, args);

/** Halves what each start has to parse. ncc's minifier skips chunks. Identifiers stay, for profiles and audits. */
async function minifyFile(file) {
  const options = { minifyWhitespace: true, minifySyntax: true, legalComments: 'none', lineLimit: 500 };
  fs.writeFileSync(file, (await transform(fs.readFileSync(file, 'utf8'), options)).code);
}

/**
 * Strips the types of `src/<name>.ts`, merges the modules that always load together, and returns the entry's path. In
 * ncc's output, each use of another module's export calls a getter, so fewer modules run faster.
 */
async function emitModules(name) {
  const outdir = `${EMIT_DIRECTORY}/${name}`;
  const resolveModuleBuild = ({ path: specifier }) =>
    MODULE_BUILDS[specifier] && { path: path.posix.relative(outdir, MODULE_BUILDS[specifier]), external: true };
  await build({
    entryPoints: [`src/${name}.ts`],
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    plugins: [{ name: 'module-builds', setup: ({ onResolve }) => onResolve({ filter: /^\w/ }, resolveModuleBuild) }],
  });
  return `${outdir}/${name}.js`;
}

async function buildBundle(name) {
  const outputDirectory = `dist/${name}`;
  const statsPath = `${EMIT_DIRECTORY}/${name}.stats.json`;
  fs.rmSync(outputDirectory, { recursive: true, force: true });
  const options = ['--out', outputDirectory, '--quiet', '--no-cache', '--stats-out', statsPath];
  await runNodeScript('node_modules/@vercel/ncc/dist/ncc/cli.js', 'build', await emitModules(name), ...options);
  fs.writeFileSync(`${outputDirectory}/licenses.txt`, formatLicenses(JSON.parse(fs.readFileSync(statsPath, 'utf8'))));
  for (const file of fs.globSync(`${outputDirectory}/*.js`)) await minifyFile(file);
}

try {
  fs.rmSync(EMIT_DIRECTORY, { recursive: true, force: true });
  await Promise.all(bundleNames.map(buildBundle));
} catch (error) {
  console.error(error.stderr || error.stdout || error);
  process.exitCode = 1;
}
