import { execFileSync } from 'node:child_process';
import { basename, join, resolve } from 'node:path';
import { claudeCode } from '../../agents/claude-code/adapter.ts';
import { agentHome } from '../../agents/folders.ts';
import { childCandidates, entriesOf, hasManifest, readManifestText } from '../../catalog/candidates.ts';
import { findSkill, readCatalog, skillNamed, type Catalog } from '../../catalog/catalog.ts';
import { pluginManifest } from '../../catalog/plugins.ts';
import { readText, realPath } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { foldersUpToGitRoot } from '../../settings/project-root.ts';
import { parseFrontmatter } from '../../skill/manifest/frontmatter.ts';
import { parseManifest } from '../../skill/manifest/manifest.ts';
import { parseToolList } from '../../skill/manifest/tools.ts';
import { currentRun } from '../run-settings.ts';
import type { SkillReferences } from './snapshot.ts';

interface Seen {
  path: string;
  name: string;
}

const mostFolders = 20_000;

/** The skills that a hook's names and paths stand for. Built-in commands and other files named SKILL.md stand for none. */
export async function referencedSkills(context: Context, references: SkillReferences): Promise<Seen[]> {
  const { agent, folders = [], certain, subagent } = references;
  const names = [...(references.names ?? []), ...(subagent ? preloadedBy(context, subagent) : [])];
  const mounted = (currentRun(context)?.skills ?? []).map(({ name, folder }) => ({ name, path: folder }));
  let catalog: Catalog | undefined;
  const whole = async () => (catalog ??= await readCatalog(context, { agent }));

  const seen: Seen[] = [];
  for (const name of names) {
    // A prompt can hold many words that start with `$`, and each miss would read every manifest again.
    const listed = names.length > 1 ? skillNamed(await whole(), name) : await findSkill(context, name, { agent });
    const bare = name.slice(name.indexOf(':') + 1);
    const forRun = mounted.find((skill) =>
      [skill.name, basename(skill.path)].some((own) => own === name || own === bare),
    );
    const found = listed ? [listed].filter(({ status }) => status === 'loaded') : forRun ? [forRun] : undefined;
    // `plugin:name` always picks the mounted skill, whatever the repository holds.
    if (forRun && bare !== name) seen.push(forRun);
    seen.push(...(found ?? (agent === 'claude-code' ? outsideCatalog(context, name) : [])));
  }
  const served = references.served && (await findSkill(context, references.served));
  if (served && served.status === 'loaded') seen.push(served);
  for (const path of folders.filter(hasManifest)) {
    const real = realPath(path);
    const isSkill = certain || /\/\.[\w-]+\/skills\//.test(path) || mounted.some((skill) => skill.path === real);
    if (isSkill) seen.push({ path, name: parseManifest(readManifestText(path) ?? '').name ?? basename(path) });
    else seen.push(...(await whole()).skills.filter((skill) => skill.realPath === real));
  }
  return seen;
}

/** Claude Code also loads skills from `--plugin-dir` and `--add-dir`, and from folders below the one that it started in. */
function outsideCatalog(context: Context, name: string): Seen[] {
  const colon = name.lastIndexOf(':');
  const bare = name.slice(colon + 1);
  const named = (skills: string) =>
    childCandidates({ path: skills, origin: 'project' })
      .filter(({ path }) => basename(path) === bare || parseManifest(readManifestText(path) ?? '').name === bare)
      .map(({ path }) => ({ path, name }));

  const given = foldersGivenToAgent(context).flatMap((folder) => {
    const plugin = pluginManifest(folder);
    const isMeant = colon < 0 || (plugin?.name ?? basename(folder)) === name.slice(0, colon);
    const own = ['skills', plugin?.skills ?? []].flat().filter((path) => typeof path === 'string');
    return [...(isMeant ? own : []).map((path) => resolve(folder, path)), join(folder, '.claude/skills')].flatMap(
      named,
    );
  });
  if (given.length > 0) return given;

  const found: Seen[] = [];
  const queue = [context.cwd];
  for (let index = 0; index < Math.min(queue.length, mostFolders); index++) {
    for (const entry of entriesOf(queue[index]!)) {
      const path = join(queue[index]!, entry.name);
      if (entry.name === '.claude') found.push(...named(join(path, 'skills')));
      else if (entry.isDirectory() && !/^(\.git|node_modules|\.venv)$/.test(entry.name)) queue.push(path);
    }
  }
  return found;
}

/** No hook input holds these, so they are read from the command lines of the processes that started the hook. */
function foldersGivenToAgent({ cwd }: Context): string[] {
  const folders: string[] = [];
  for (let pid = process.ppid, depth = 0; pid > 1 && depth < 4 && process.platform !== 'win32'; depth++) {
    const [parent, words] = describeProcess(pid);
    let takes = false;
    for (const word of words.flatMap((each) => /^(--[\w-]+)=(.*)/s.exec(each)?.slice(1) ?? each)) {
      if (word.startsWith('-')) takes = word === '--plugin-dir' || word === '--add-dir';
      else if (takes && word) folders.push(resolve(cwd, word));
    }
    pid = parent;
  }
  return folders;
}

function describeProcess(pid: number): [parent: number, words: string[]] {
  if (process.platform === 'linux') {
    const parent = /^PPid:\s*(\d+)/m.exec(readText(`/proc/${pid}/status`) ?? '')?.[1];
    return [Number(parent), (readText(`/proc/${pid}/cmdline`) ?? '').split('\0')];
  }
  const line = execFileSync('/bin/ps', ['-ww', '-o', 'ppid=,args=', '-p', String(pid)], { encoding: 'utf8' });
  const [parent, ...words] = line.trim().split(/\s+/);
  return [Number(parent), words];
}

/** The skills that a subagent's definition loads into it as it starts. */
function preloadedBy(context: Context, subagent: string): string[] {
  const homes = [
    ...foldersUpToGitRoot(context).map((folder) => join(folder, '.claude')),
    agentHome(context, claudeCode),
  ];
  for (const folder of homes.map((home) => join(home, 'agents'))) {
    for (const { name } of entriesOf(folder).filter((entry) => entry.name.endsWith('.md') && !entry.isDirectory())) {
      const { fields } = parseFrontmatter(readText(join(folder, name)) ?? '');
      if (fields.name === subagent) return parseToolList(fields.skills);
    }
  }
  return [];
}
