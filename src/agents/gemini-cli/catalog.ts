import { basename, dirname, join } from 'node:path';
import type { Context } from '../../settings/context.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { asList, asText, mappingOf } from '../../text/record.ts';
import { childCandidates, entriesOf, mayBeFolder, projectRoots, whyUnread } from '../candidates.ts';
import { agentHome } from '../folders.ts';
import { readJsonObject } from '../formats/plugin.ts';
import type { AgentCatalog, Loader, Root } from '../loader.ts';
import { geminiCli } from './adapter.ts';
import { isFolderTrusted } from './settings.ts';
import { switchedOffBy } from './switches.ts';

const notInName = /[:\\/<>*?"|]/g;
const fatal = [
  'no-frontmatter',
  'text-before-frontmatter',
  'unclosed-frontmatter',
  'missing-name',
  'missing-description',
];

export const geminiCatalog: AgentCatalog = { loader: geminiLoader };

async function geminiLoader(context: Context, { plugins }: { plugins: boolean }): Promise<Loader> {
  const home = agentHome(context, geminiCli);
  const off = await switchedOffBy(context, context.cwd);
  const isDistrusted = (await isFolderTrusted(context)) === false;
  return {
    roots: [
      ...projectRoots(context, ['.agents/skills', '.gemini/skills'], [context.cwd]),
      { path: join(dirname(home), '.agents/skills'), origin: 'user' },
      { path: join(home, 'skills'), origin: 'user' },
      ...(plugins ? extensionRoots(context, join(home, 'extensions')) : []),
    ],
    namedByManifest: true,
    candidates: (root) =>
      childCandidates(root).map((found) =>
        basename(found.path).startsWith('.') ? { ...found, unseen: whyUnread.dotFolder } : found,
      ),
    read({ root, path }, { name: own, description, problems }) {
      const name = own?.replace(notInName, '-') ?? basename(path);
      const switchedOff = off.get(name.toLowerCase());
      return {
        name,
        rejected: problems.find(({ code }) => fatal.includes(code))?.message,
        disabled:
          isDistrusted && root.origin === 'project'
            ? 'Gemini CLI does not trust this folder'
            : switchedOff && `it is switched off in ${switchedOff}`,
        listing: `  <skill>\n    <name>${name}</name>\n    <description>${description}</description>\n    <location>${join(path, manifestName)}</location>\n  </skill>\n`,
      };
    },
  };
}

/** An extension's skills have no prefix. It is on unless the last of its rules that covers the folder starts with `!`. */
function extensionRoots({ cwd }: Context, folder: string): Root[] {
  const enablement = readJsonObject(join(folder, 'extension-enablement.json'));
  const covers = (rule: string) => {
    const path = rule.replace(/^!/, '');
    return path.endsWith('*') ? `${cwd}/`.startsWith(path.slice(0, -1)) : `${cwd}/` === path;
  };
  return entriesOf(folder)
    .filter(mayBeFolder)
    .flatMap(({ name }): Root[] => {
      const rule = asList(mappingOf(enablement[name]).overrides).map(asText).findLast(covers);
      const { type, source } = readJsonObject(join(folder, name, '.gemini-extension-install.json'));
      const path = join(type === 'link' ? asText(source) : join(folder, name), 'skills');
      return rule?.startsWith('!') ? [] : [{ path, origin: 'plugin' }];
    });
}
