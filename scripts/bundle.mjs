import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import { build } from 'rolldown';

const manifest = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
const shipped = new Set();

/** `import text from './file?raw'` gives the file's text, as it does in the tests. */
export const rawText = {
  name: 'raw-text',
  load: {
    filter: { id: /\?raw$/ },
    handler: (id) => ({ code: readFileSync(id.replace('?raw', ''), 'utf8'), moduleType: 'text' }),
  },
};

/** Bundles for Node as CommonJS, which starts sooner than ESM. Everything but `dependencies` is inlined. */
export async function bundle({ output, plugins = [], ...options }) {
  return build({
    platform: 'node',
    external: Object.keys(manifest.dependencies),
    // A package's UMD build hides its imports from the bundler.
    resolve: { mainFields: ['module', 'main'] },
    ...options,
    transform: {
      target: 'node20.19',
      ...options.transform,
      define: { SCANNER_VERSION: JSON.stringify(scannerVersion()), ...options.transform?.define },
    },
    plugins: [rawText, ...plugins, recordLicences()],
    output: {
      dir: 'dist',
      format: 'cjs',
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      dynamicImportInCjs: false,
      minify: { mangle: { keepNames: true } },
      comments: false,
      ...output,
    },
  });
}

/** A Rolldown or Vite plugin that notes each package whose code ends up in the output. */
export function recordLicences() {
  return {
    name: 'record-licences',
    generateBundle(_options, files) {
      for (const file of Object.values(files)) (file.moduleIds ?? []).forEach(shipsFile);
    },
  };
}

/** Notes the package that a shipped file comes from. */
export function shipsFile(path) {
  const folder = /^\0?(.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+)/.exec(path)?.[1];
  if (folder) shipped.add(folder);
}

export function writeLicences(destination) {
  const sections = [...shipped].map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((file) => file.isFile() && /^(licen[cs]e|notice|copying)/i.test(file.name))
      .map((file) => readFileSync(join(folder, file.name), 'utf8').trim());
    return [`${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  writeFileSync(destination, `${sections.sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
}

/** Changes with anything that a report depends on, so that no cached report outlives the scanner that made it. */
function scannerVersion() {
  const sources = ['vet', 'programs', 'archive', 'grant', 'skill', 'text'].flatMap((folder) =>
    readdirSync('src', { recursive: true })
      .filter((file) => file.startsWith(folder) && file.endsWith('.ts'))
      .sort()
      .map((file) => join('src', file)),
  );
  const hash = createHash('sha256');
  for (const file of ['package.json', ...sources]) hash.update(readFileSync(file));
  return hash.digest('hex').slice(0, 16);
}

/** Leaves out the parts that adapters load on demand, for a bundle that needs only their data and hooks. */
export const withoutAdapterParts = {
  name: 'without-adapter-parts',
  enforce: 'pre',
  resolveId(id, importer, { kind }) {
    const isPart = kind === 'dynamic-import' && /src.agents.[\w-]+.adapter\.ts$/.test(importer);
    return isPart ? { id: 'skillmoat:adapter-part', external: true } : null;
  },
};

let ruleTexts;

/** Whatever shows a finding needs the text of its rule, but not the matcher beside it, which would load the scanner. */
export const ruleTextOnly = {
  name: 'rule-text-only',
  load: {
    filter: { id: /src.vet.rules\.ts$/ },
    handler: async (id) => `export const rules = ${JSON.stringify((await (ruleTexts ??= exportsOf(id))).rules)};`,
  },
};

/** Runs a source file during the build. */
export async function exportsOf(file) {
  const input = resolve(file);
  const { output } = await build({
    input,
    platform: 'node',
    plugins: [withoutAdapterParts],
    write: false,
    output: { format: 'cjs', codeSplitting: false },
  });
  const exports = {};
  compileFunction(output[0].code, ['exports', 'require'])(exports, createRequire(input));
  return exports;
}
