import { basename, join, resolve } from 'node:path';
import type { Context } from '../../settings/context.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { asList, asText, mappingOf } from '../../text/record.ts';
import { nestedCandidates, projectRoots } from '../candidates.ts';
import { agentHome } from '../folders.ts';
import { settingsMentioning } from '../formats/json-settings.ts';
import type { AgentCatalog, Loader, Root } from '../loader.ts';
import { openCode } from './adapter.ts';
import { isSwitchedOn, openCodeSettingsFiles } from './settings.ts';
import { denierOf, skillRules } from './switches.ts';

const deepest = 12;
const fatal = ['no-frontmatter', 'text-before-frontmatter', 'unclosed-frontmatter', 'invalid-yaml', 'missing-name'];

export const openCodeCatalog: AgentCatalog = { loader: openCodeLoader };

async function openCodeLoader(context: Context): Promise<Loader> {
  const { env, home, cwd } = context;
  const isSet = (name: string) => isSwitchedOn(env[`OPENCODE_DISABLE_${name}`]);
  const fromClaude = isSet('CLAUDE_CODE') || isSet('CLAUDE_CODE_SKILLS') ? [] : ['.claude/skills'];
  const borrowed = isSet('EXTERNAL_SKILLS') ? [] : ['.agents/skills', ...fromClaude];
  const ownIn = (folder: string) => [join(folder, 'skills'), join(folder, 'skill')];
  const ownFolders = [env.OPENCODE_CONFIG_DIR ?? [], agentHome(context, openCode), join(home, '.opencode')].flat();
  const named = (await settingsMentioning(context, openCodeSettingsFiles(context, cwd), '"paths"'))
    .map(({ values }) => mappingOf(values.skills).paths)
    .findLast(Array.isArray);
  const users = [
    ...ownFolders.flatMap(ownIn),
    ...borrowed.map((folder) => join(home, folder)),
    ...asList(named).map((path) => asText(path).replace(/^~(?=\/)/, () => home)),
  ];
  const rules = await skillRules(context, cwd, ['skill', '*']);
  return {
    roots: [
      ...projectRoots(context, [...ownIn('.opencode'), ...borrowed]),
      ...users.map((path): Root => ({ path: resolve(cwd, path), origin: 'user' })),
    ],
    namedByManifest: true,
    candidates: (root) =>
      nestedCandidates(root, { deepest, seesHidden: borrowed.some((folder) => root.path.endsWith(join('/', folder))) }),
    picksAtRandom: true,
    clashWarning: (_name, strongest) =>
      `another skill has the same name, so OpenCode loads either one unless the guard is on, which loads ${strongest}`,
    read({ path }, { name = basename(path), description, problems }) {
      const denier = denierOf(rules, name);
      return {
        name,
        rejected: problems.find(({ code }) => fatal.includes(code))?.message,
        disabled: denier && `it is switched off in ${denier.file}`,
        modelInvocable: description !== undefined,
        listing: `  <skill>\n    <name>${name}</name>\n    <description>${description}</description>\n    <location>${join(path, manifestName)}</location>\n  </skill>\n`,
      };
    },
  };
}
