import { chmodSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { viteDynamicImportVarsPlugin, viteImportGlobPlugin } from 'rolldown/experimental';
import { bundle, ruleTextOnly } from '../bundle.mjs';

/** The command, the library, and `dist/<name>.cjs` for each `src/**\/<name>.entry.ts`: workers and child programs. */
export default async function buildNode() {
  const entries = readdirSync('src', { recursive: true })
    .filter((file) => file.endsWith('.entry.ts'))
    .map((file) => [basename(file, '.entry.ts'), `src/${file}`]);
  await bundle({
    input: { index: 'src/index.ts', yaml: 'yaml', ...Object.fromEntries(entries) },
    plugins: [viteDynamicImportVarsPlugin(), viteImportGlobPlugin(), yamlApart, ruleTextOnly],
    output: {
      codeSplitting: {
        groups: [
          { name: 'core', test: core },
          { name: 'installed', test: installed },
          { name: 'installer', test: installer },
        ],
      },
    },
  });
  await bundle({ input: { skillmoat: 'src/cli/launcher.ts' } });
  await bundle({ input: { 'run-supervisor': 'src/run/supervisor/launcher.ts' } });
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

/*
 * Left alone, the bundler makes some hundred small chunks of these, and loading each costs more than its code does. A
 * group takes the files that it names with all that they import, less what an earlier group took.
 */
const core =
  /src.(project.scope|cli.(views.labels|terminal.(output|table)|command|options|after-command)|files.short-path|text.\w+)\.ts$/;
const installed = /src.(install.commands.(list|recursive)|cli.views.by-project|agents.[\w-]+.switches)\.ts$/;
const installer = /src.(install.commands.(add|restore)|cli.(consent|views.outcomes))\.ts$/;
