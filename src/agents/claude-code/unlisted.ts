import { execFileSync } from 'node:child_process';
import { basename, join, resolve } from 'node:path';
import { readText } from '../../files/read.ts';
import type { Context } from '../../settings/context.ts';
import { parseManifest } from '../../skill/manifest/manifest.ts';
import { childCandidates, entriesOf, readManifestText } from '../candidates.ts';
import { pluginManifest } from '../formats/plugin.ts';

const mostFolders = 20_000;
const mostParents = 4;
const psTimeoutMs = 10_000;
const skippedFolder = /^(\.git|node_modules|\.venv)$/;
const flagWithValue = /^(--[\w-]+)=(.*)/s;

/** Claude Code also loads skills from `--plugin-dir` and `--add-dir`, and from folders below the one that it started in. */
export function unlistedSkills(context: Context, name: string): string[] {
  const colon = name.lastIndexOf(':');
  const bare = name.slice(colon + 1);
  const named = (skills: string) =>
    childCandidates({ path: skills, origin: 'project' })
      .filter(({ path }) => basename(path) === bare || parseManifest(readManifestText(path) ?? '').name === bare)
      .map(({ path }) => path);

  const given = foldersGivenToAgent(context).flatMap((folder) => {
    const plugin = pluginManifest(folder);
    const isMeant = colon < 0 || (plugin?.name ?? basename(folder)) === name.slice(0, colon);
    const own = ['skills', plugin?.skills ?? []].flat().filter((path) => typeof path === 'string');
    return [...(isMeant ? own : []).map((path) => resolve(folder, path)), join(folder, '.claude/skills')].flatMap(
      named,
    );
  });
  if (given.length > 0) return given;

  const found: string[] = [];
  const queue = [context.cwd];
  for (let index = 0; index < Math.min(queue.length, mostFolders); index++) {
    for (const entry of entriesOf(queue[index]!)) {
      const path = join(queue[index]!, entry.name);
      if (entry.name === '.claude') found.push(...named(join(path, 'skills')));
      else if (entry.isDirectory() && !skippedFolder.test(entry.name)) queue.push(path);
    }
  }
  return found;
}

/** No hook input holds these, so they are read from the command lines of the processes that started the hook. */
function foldersGivenToAgent({ cwd }: Context): string[] {
  const folders: string[] = [];
  for (let pid = process.ppid, depth = 0; pid > 1 && depth < mostParents && process.platform !== 'win32'; depth++) {
    const [parent, words] = describeProcess(pid);
    let takes = false;
    for (const word of words.flatMap((each) => flagWithValue.exec(each)?.slice(1) ?? each)) {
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
  const line = execFileSync('/bin/ps', ['-ww', '-o', 'ppid=,args=', '-p', String(pid)], {
    encoding: 'utf8',
    timeout: psTimeoutMs,
  });
  const [parent, ...words] = line.trim().split(/\s+/);
  return [Number(parent), words];
}
