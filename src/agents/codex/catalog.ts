import { basename, join } from 'node:path';
import { readText } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { codexMetadataPath, parseCodexMetadata } from '../../skill/manifest/codex-metadata.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { failsStrictly } from '../../skill/manifest/problem.ts';
import { mappingOf } from '../../text/record.ts';
import { entriesOf, nestedCandidates, projectRoots, targetOf } from '../candidates.ts';
import { agentHome, machineFolder } from '../folders.ts';
import { pluginManifest, pluginRoots } from '../formats/plugin.ts';
import type { AgentCatalog, Loader, Root } from '../loader.ts';
import { codex } from './adapter.ts';
import { codexConfigPath, codexTable } from './settings.ts';
import { codexSwitches } from './switches.ts';

const deepest = 6;
const longestName = 64;
/** Two hundredths of the default model's context window. */
const budget = 5440;

export const codexCatalog: AgentCatalog = { loader: codexLoader };

async function codexLoader(context: Context, { plugins }: { plugins: boolean }): Promise<Loader> {
  const home = agentHome(context, codex);
  const switchOf = await codexSwitches.here(context);
  const roots: Root[] = [
    ...projectRoots(context, ['.agents/skills', '.codex/skills']),
    { path: join(context.home, '.agents/skills'), origin: 'user' },
    { path: join(home, 'skills'), origin: 'user' },
    { path: join(machineFolder(context, codex), 'skills'), origin: 'enterprise' },
    { path: join(home, 'skills/.system'), origin: 'system' },
    ...(plugins ? await codexPluginRoots(context) : []),
  ];
  return {
    roots,
    candidates: (root) => nestedCandidates(root, { deepest, skipsLinkedManifest: true }),
    budget,
    clashWarning: (name, strongest) =>
      `another skill has the same name, so $${name} on Codex's command line loads neither and leaves the model to choose, unless the guard is on, which loads ${strongest}`,
    read({ root, path }, manifest) {
      const plugin = root.plugin ?? codexPluginManifest(path)?.name;
      const own = manifest.name ?? basename(path);
      const name = plugin ? `${plugin}:${own}` : own;
      const metadata = join(path, codexMetadataPath);
      return {
        name,
        rejected:
          manifest.problems.find(failsStrictly)?.message ??
          (own.length > longestName ? `its name is over ${longestName} characters` : undefined),
        disabled: switchOf(name, path) === 'off' ? `it is switched off in ${codexConfigPath(context)}` : undefined,
        modelInvocable:
          !targetOf(metadata)?.isFile() || parseCodexMetadata(readText(metadata)!).allowImplicitInvocation,
        listing: `- ${name}: (file: r0${path.slice(root.path.length)}/${manifestName})\n`,
      };
    },
  };
}

async function codexPluginRoots(context: Context): Promise<Root[]> {
  return Object.entries(await codexTable(context, 'plugins')).flatMap(([id, settings]) => {
    const [name = '', marketplace = ''] = id.split('@');
    const versions = join(agentHome(context, codex), 'plugins/cache', marketplace, name);
    const newest = entriesOf(versions)
      .map((entry) => entry.name)
      .sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
      .at(-1);
    if (!newest || mappingOf(settings).enabled === false) return [];
    const path = join(versions, newest);
    const manifest = codexPluginManifest(path);
    return pluginRoots(path, manifest?.name ?? name, [manifest?.skills ?? 'skills'].flat());
  });
}

const codexPluginManifest = (path: string) => pluginManifest(path, '.codex-plugin') ?? pluginManifest(path);
