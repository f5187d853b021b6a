import { basename, join } from 'node:path';
import { codex } from '../agents/codex/adapter.ts';
import { codexConfigPath, codexSwitches } from '../agents/codex/settings.ts';
import { agentHome } from '../agents/folders.ts';
import { readText, realPath } from '../files/read.ts';
import type { Context } from '../settings/context.ts';
import { codexMetadataPath, parseCodexMetadata } from '../skill/manifest/codex-metadata.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { entriesOf, mayBeFolder, targetOf, whyUnseen } from './candidates.ts';
import type { Candidate, Loader, Root } from './model.ts';
import { codexPluginRoots, pluginManifest } from './plugins.ts';
import { projectRoots } from './shared.ts';

const deepest = 6;
const longestName = 64;
/** Two hundredths of the default model's context window. */
const budget = 5440;

export async function codexLoader(context: Context): Promise<Loader> {
  const home = agentHome(context, codex);
  const switches = await codexSwitches(context);
  const roots: Root[] = [
    ...projectRoots(context, ['.agents/skills', '.codex/skills']),
    { path: join(context.home, '.agents/skills'), origin: 'user' },
    { path: join(home, 'skills'), origin: 'user' },
    { path: join(context.env.SKILLMOAT_CODEX_MANAGED_DIR || '/etc/codex', 'skills'), origin: 'enterprise' },
    { path: join(home, 'skills/.system'), origin: 'system' },
    ...(await codexPluginRoots(context)),
  ];
  return {
    roots,
    candidates: nestedCandidates,
    budget,
    clashWarning: (name) => `another skill has the same name, so $${name} loads neither`,
    read({ root, path }, manifest) {
      const plugin = root.plugin ?? (pluginManifest(path, '.codex-plugin') ?? pluginManifest(path))?.name;
      const own = manifest.name ?? basename(path);
      const name = plugin ? `${plugin}:${own}` : own;
      const file = switches.length > 0 && realPath(join(path, manifestName));
      const off = switches.findLast((entry) => entry.name === name || entry.path === file)?.enabled === false;
      const metadata = join(path, codexMetadataPath);
      return {
        name,
        rejected:
          manifest.problems.find((problem) => problem.codexRejects)?.message ??
          (own.length > longestName ? `its name is over ${longestName} characters` : undefined),
        disabled: off ? `it is switched off in ${codexConfigPath(context)}` : undefined,
        modelInvocable:
          !targetOf(metadata)?.isFile() || parseCodexMetadata(readText(metadata)!).allowImplicitInvocation,
        listing: `- ${name}: (file: r0${path.slice(root.path.length)}/${manifestName})\n`,
      };
    },
  };
}

/** Codex looks into groups, and into skills for further skills, but not into hidden folders. */
function nestedCandidates(root: Root): Candidate[] {
  const found: Candidate[] = [];
  const visited = new Set<string>();
  const visit = (path: string, real: string, depth: number) => {
    if (visited.has(real)) return;
    visited.add(real);
    const entries = entriesOf(path);
    const manifest = entries.find(({ name }) => name === manifestName);
    const unseen = manifest?.isSymbolicLink() ? `its ${manifestName} is a link` : undefined;
    if (manifest) found.push({ root, path, realPath: real, unseen });
    else if (depth === 1) {
      const mistake = whyUnseen(path, entries);
      if (mistake) found.push({ root, path, unseen: mistake });
    }
    if (depth === deepest) return;
    for (const entry of entries.filter(mayBeFolder)) {
      const child = join(path, entry.name);
      if (!entry.name.startsWith('.'))
        visit(child, entry.isDirectory() ? join(real, entry.name) : realPath(child), depth + 1);
      else if (depth === 0 && targetOf(join(child, manifestName)))
        found.push({ root, path: child, unseen: 'its folder starts with a dot' });
    }
  };
  visit(root.path, realPath(root.path), 0);
  return found;
}
