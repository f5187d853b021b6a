import { grantPath, isBelow, isOutside } from '../../grant/decision/paths.ts';
import type { ProgramAct } from '../../programs/acts.ts';
import { cloneRunBy } from '../../programs/clones.ts';
import { hostOf } from '../../programs/hosts.ts';
import { isPersonalFolder } from '../../programs/places.ts';
import type { Effects } from '../../programs/program.ts';
import type { Command } from '../../programs/shell/command.ts';
import { baseName } from '../../programs/shell/word.ts';
import { plainGit } from '../../programs/table/git.ts';
import type { CallSite } from './call-site.ts';
import { locate } from './locate.ts';
import { projectNames } from './project-packages.ts';
import { ownRepositories, repositoryOf } from './remotes.ts';

const setsRemote = /^(?:remote (?:add|set-url)(?: -\S+)* (\S+)|config(?: \S+)* remote\.(\S+)\.(?:push)?url) \S/;

/**
 * A command's acts and hosts, less those that are the project's own: its packages and its remotes. What the command
 * clones, and any remote that it points elsewhere, join `site.traces`.
 */
export function beyondProject(site: CallSite, command: Command, effects: Effects): Pick<Effects, 'acts' | 'hosts'> {
  const { traces, places } = site;
  const words = command.words.map(({ value }) => value);
  const at = (path: string) => locate(path, site.cwd, places.home).real;
  const git = baseName(words[0] ?? '') === 'git' ? (plainGit(words) ?? words).slice(1) : [];
  const [, added, changed] = setsRemote.exec(git.join(' ')) ?? [];
  if (added ?? changed) traces.remotes.push((added ?? changed)!);

  let own: string[] | undefined;
  const repositories = () => (own ??= ownRepositories(places.project, traces.remotes));
  const isOwn = (address: string) => repositories().includes(repositoryOf(address));
  const staysOwn = git.length > 0 && effects.addresses.length > 0 && effects.addresses.every(isOwn);
  const isOrdinary = ({ kind, package: name }: ProgramAct) =>
    (kind === 'share' && staysOwn) ||
    (kind === 'post' && repositories().some((repository) => namesRepository(words, repository))) ||
    (kind === 'run-package' && name !== undefined && projectNames(name, at(command.folder), places.project));

  const acts = [...effects.acts.filter((act) => !isOrdinary(act)), ...runOfClone(site, command, effects)];
  const isPersonal = (folder: string) => isOutside(folder, places) && isPersonalFolder(grantPath(folder, places));
  if (effects.serves && effects.reads.map(at).some(isPersonal))
    acts.push({ kind: 'share', command: baseName(words[0]!) });
  const pushedTo = git[0] === 'push' && (git.slice(1).find((word) => !word.startsWith('-')) ?? 'origin');
  if (pushedTo && traces.remotes.includes(pushedTo) && acts.length === 0)
    acts.push({ kind: 'share', command: `git push ${pushedTo}` });
  const { clones } = effects;
  if (clones && !isOwn(clones.repository)) traces.clones.push({ ...clones, folder: at(clones.folder) });
  const ownHosts = staysOwn ? effects.addresses.map(hostOf) : [];
  return { acts, hosts: effects.hosts.filter((host) => !ownHosts.includes(host)) };
}

function namesRepository(words: string[], repository: string): boolean {
  const path = repository.slice(repository.indexOf('/'));
  return words.some((word) => `/${word.toLowerCase().replace('=', '/')}/`.includes(`${path}/`));
}

function runOfClone({ traces, cwd, places }: CallSite, command: Command, effects: Effects): ProgramAct[] {
  if (traces.clones.length === 0) return [];
  const at = (path: string) => locate(path, cwd, places.home).real;
  const runs = effects.runs?.from === 'file' ? { ...effects.runs, value: at(effects.runs.value) } : effects.runs;
  const [folder, reads] = [at(command.folder), effects.reads.map(at)];
  const touched = runs?.from === 'file' ? [runs.value] : [folder, ...reads];
  const entered = traces.clones.filter((clone) => touched.some((path) => isBelow(clone.folder, path)));
  return cloneRunBy(entered, { ...effects, runs, reads }, folder);
}
