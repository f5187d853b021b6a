import type { Program } from './program.ts';
import { isDynamic, programName } from './shell/word.ts';
import { agentCommands } from './table/agents.ts';
import { clouds } from './table/clouds.ts';
import { clusters } from './table/clusters.ts';
import { cmdlets } from './table/cmdlets.ts';
import { containers } from './table/containers.ts';
import { databases } from './table/databases.ts';
import { fileChangers } from './table/file-changers.ts';
import { fileServers } from './table/file-servers.ts';
import { forges } from './table/forges.ts';
import { versionControl } from './table/git.ts';
import { hosting } from './table/hosting.ts';
import { infrastructure } from './table/infrastructure.ts';
import { interpreters } from './table/interpreters.ts';
import { messages } from './table/messages.ts';
import { network } from './table/network.ts';
import { packageManagers } from './table/package-managers.ts';
import { readers } from './table/readers.ts';
import { secretStores } from './table/secret-stores.ts';
import { shell } from './table/shell.ts';
import { system } from './table/system.ts';
import { tools } from './table/tools.ts';

export const families = [
  shell,
  readers,
  fileChangers,
  interpreters,
  network,
  fileServers,
  versionControl,
  forges,
  packageManagers,
  containers,
  clusters,
  infrastructure,
  clouds,
  hosting,
  databases,
  secretStores,
  messages,
  system,
  cmdlets,
  tools,
  agentCommands,
];

/** The entries that were asked for. Indexing every name would cost each start of the hook more than its few searches do. */
const found = new Map<string, Program | undefined>();
const searchesBeforeIndex = 32;

function entryOf(name: string): Program | undefined {
  if (found.size > searchesBeforeIndex || found.has(name)) return found.get(name);
  let entry: Program | undefined;
  for (const family of families)
    for (const names in family) if (names.includes(name) && names.split(' ').includes(name)) entry = family[names];
  if (found.set(name, entry).size > searchesBeforeIndex)
    for (const family of families)
      for (const names in family) for (const each of names.split(' ')) found.set(each, family[names]);
  return entry;
}

const versionSuffix = /(?<=^(?:python|pypy|pip))[\d.]+$|(?<=^mkfs)\.\w+$/;

export function programNamed(name: string): Program | undefined {
  return entryOf(name) ?? entryOf(name.replace(versionSuffix, ''));
}

/** What kind of script a file is, by its extension. */
export function scriptKindOf(path: string): Program['scripts'] {
  if (!path.includes('.')) return undefined;
  const extension = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
  return Object.values(interpreters).find(({ scripts }) => scripts?.[1].split(' ').includes(extension))?.scripts;
}

/** Whether a command can do no more than read. Codex has no other way to read a file. */
export function onlyReads([program = ':', ...args]: readonly string[]): boolean {
  const readOnly = entryOf(programName(program))?.readOnly;
  if (typeof readOnly !== 'function') return readOnly === true;
  const mayHideFlag = args.some((word) => isDynamic(word.replace(/^-+/, '').slice(0, 1)));
  return !mayHideFlag && readOnly(args);
}
