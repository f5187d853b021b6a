import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { viteDynamicImportVarsPlugin, viteImportGlobPlugin } from 'rolldown/experimental';
import { bundle } from '../bundle.mjs';

/** The command, the library, and `dist/<name>.cjs` for each `src/**\/<name>.entry.ts`: workers and child programs. */
export default async function buildNode() {
  const entries = readdirSync('src', { recursive: true })
    .filter((file) => file.endsWith('.entry.ts'))
    .map((file) => [basename(file, '.entry.ts'), `src/${file}`]);
  rmSync('dist/compiled', { recursive: true, force: true });
  await bundle({
    input: { index: 'src/index.ts', yaml: 'yaml', ...Object.fromEntries(entries) },
    plugins: [viteDynamicImportVarsPlugin(), viteImportGlobPlugin(), yamlApart],
  });
  await bundle({ input: { skillmoat: 'src/cli/launcher.ts' } });
  chmodSync('dist/skillmoat.cjs', 0o755);
}

/** As a file of its own, the YAML library is read only by a command that meets frontmatter that needs it. */
const yamlApart = {
  name: 'yaml-apart',
  resolveId: {
    filter: { id: /^yaml$/ },
    handler: (_id, importer) => (importer ? { id: './yaml.cjs', external: true } : null),
  },
};
