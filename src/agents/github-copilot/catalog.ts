import { basename, delimiter, join, resolve } from 'node:path';
import { readText } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { parseFrontmatter } from '../../skill/manifest/frontmatter.ts';
import type { Manifest } from '../../skill/manifest/manifest.ts';
import { parseToolList } from '../../skill/manifest/tools.ts';
import { asList, asText, mappingOf } from '../../text/record.ts';
import { entriesOf, nestedCandidates, projectRoots } from '../candidates.ts';
import { agentHome } from '../folders.ts';
import { settingIn } from '../formats/json-settings.ts';
import { pluginManifest, pluginRoots } from '../formats/plugin.ts';
import type { AgentCatalog, Loader, Root } from '../loader.ts';
import { copilot } from './adapter.ts';
import { copilotUserFiles } from './settings.ts';
import { disabledInCopilot } from './switches.ts';

const deepest = 8;
const [longestName, longestDescription] = [64, 1024];
const validName = /^[a-z\d][\w.: -]*$/i;
const agentFile = /(\.agent)?\.md$/;

export const copilotCatalog: AgentCatalog = { loader: copilotLoader, preloadedBy };

async function copilotLoader(context: Context, { plugins }: { plugins: boolean }): Promise<Loader> {
  const disabled = await disabledInCopilot(context, context.cwd);
  const added = [
    ...(await listed(context, 'skillDirectories')).map(asText),
    ...(context.env.COPILOT_SKILLS_DIRS ?? '').split(',').flatMap((list) => list.split(delimiter)),
  ];
  const userRoot = (path: string): Root => ({ path: resolve(context.cwd, path), origin: 'user' });
  return {
    roots: [
      ...projectRoots(context, ['.github/skills', '.agents/skills', '.claude/skills']),
      ...[join(agentHome(context, copilot), 'skills'), join(context.home, '.agents/skills')].map(userRoot),
      ...(plugins ? await copilotPluginRoots(context) : []),
      ...added.filter(Boolean).map(userRoot),
    ],
    candidates: (root) => nestedCandidates(root, { deepest, stopsAtSkills: true }),
    namedByManifest: true,
    read({ path }, manifest) {
      const written = manifest.name ?? basename(path);
      const name = written.replaceAll(' ', '-');
      const description = manifest.description ?? manifest.body.trim().split('\n')[0]!;
      return {
        name,
        description,
        rejected: whyRejected(written, manifest),
        disabled: disabled.has(name) ? `it is switched off in ${disabled.get(name)}` : undefined,
        modelInvocable: !manifest.disableModelInvocation,
        userInvocable: manifest.userInvocable,
        listing: `<skill>\n  <name>${name}</name>\n  <description>${description}</description>\n  <location>project</location>\n</skill>\n`,
      };
    },
  };
}

function whyRejected(name: string, { present, problems, description = '' }: Manifest): string | undefined {
  if (!present) return 'it has no frontmatter';
  const yaml = problems.find(({ code }) => code === 'invalid-yaml' || code === 'unquoted-text');
  if (yaml) return yaml.message;
  if (name.length > longestName) return `its name is over ${longestName} characters`;
  if (!validName.test(name)) return 'its name may hold only ASCII letters, digits, spaces and - _ . :';
  return description.length > longestDescription
    ? `its description is over ${longestDescription} characters`
    : undefined;
}

async function listed(context: Context, key: string): Promise<unknown[]> {
  return asList((await settingIn(context, copilotUserFiles(context), key)).at(-1)?.value);
}

async function copilotPluginRoots(context: Context): Promise<Root[]> {
  return (await listed(context, 'installedPlugins')).map(mappingOf).flatMap(({ name, cache_path, enabled }) => {
    const path = asText(cache_path);
    if (!path || enabled === false) return [];
    const [manifest] = ['.plugin', '.', '.github/plugin', undefined].flatMap((at) => pluginManifest(path, at) ?? []);
    return pluginRoots(path, asText(name), [manifest?.skills ?? 'skills'].flat());
  });
}

function preloadedBy(context: Context, definition: string): string[] {
  const inProject = foldersUpToGitRoot(context).flatMap((folder) => [join(folder, '.github'), join(folder, '.claude')]);
  return [agentHome(context, copilot), ...inProject].flatMap((home) =>
    entriesOf(join(home, 'agents'))
      .filter((entry) => agentFile.test(entry.name) && !entry.isDirectory())
      .flatMap(({ name }) => {
        const { fields } = parseFrontmatter(readText(join(home, 'agents', name)) ?? '');
        return [fields.name, name.replace(agentFile, '')].includes(definition) ? parseToolList(fields.skills) : [];
      }),
  );
}
