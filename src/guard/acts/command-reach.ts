import { join } from 'node:path';
import { readFolder, realPath } from '../../files/read.ts';
import { dynamic } from '../../grant/capability.ts';
import type { Act, PathAct } from '../../grant/decision/act.ts';
import { isBelow } from '../../grant/decision/paths.ts';
import { hostOf } from '../../programs/hosts.ts';
import { addressesInCode } from '../../programs/inline-code.ts';
import { pathsInPatch } from '../../programs/patches.ts';
import { placeOf } from '../../programs/places.ts';
import type { Effects } from '../../programs/program.ts';
import type { Command } from '../../programs/shell/command.ts';
import { isDynamic, pathFrom, baseName } from '../../programs/shell/word.ts';
import { onlyReads, programNamed } from '../../programs/table.ts';
import { currentRun } from '../run-settings.ts';
import { pathAct, type CallSite } from './call-site.ts';
import { controlByRemoval, controlByWrite } from './control.ts';
import { locate, locateAll, portable, type Located } from './locate.ts';
import { changesInstall, controlByCode } from './own-commands.ts';
import { beyondProject } from './program-acts.ts';
import { readSmallFile } from './small-file.ts';

export interface CommandReach {
  acts: Act[];
  writes: string[];
  /** The files whose content it takes in. */
  opened: string[];
}

const plainRead =
  /(?<![\w.])open\((["'])[^"'\n]{1,256}\1(, ?["']r[bt]?["'])?(, ?encoding=["'][\w-]+["'])?\)|\b(require|readFileSync)\((["'])[^"'\n]{1,256}\5|\bPath\((["'])[^"'\n]{1,256}\6\)\.read_(text|bytes)\(/g;
const namedAllTheTime =
  /^(skills and subagents|instructions for agents|programs on PATH|system settings|private data)$/;
const mostNamed = 256;
const mostSources = 16;

/** The paths and hosts that one command reaches. In code that it hands to an interpreter, only the literals are seen. */
export function reachOf(site: CallSite, command: Command, effects: Effects, line: string): CommandReach {
  const words = command.words.map(({ value }) => value);
  const program = baseName(words[0] ?? '');
  const code = inlineCode(command, effects);
  const all = (paths: string[]) => paths.flatMap((path) => locateAll(path, site));
  const listsHere = programNamed(program)?.listsHere && effects.reads.length + command.input.length === 0;
  const here = (paths: string[]) => all(paths.map((path) => pathFrom(command.folder, path)));
  const reads = [...all(effects.reads), ...here([...pathsIn(code), ...(listsHere ? ['.'] : [])])];
  const writes = [...all(effects.writes), ...here(patchedBy(site, effects, line))];
  const { recursive } = effects;
  const namesOnly = programNamed(program)?.printsNoContent;
  const opened = namesOnly ? [] : reads;
  // What an unknown program does with a path cannot be seen, and a link is a way to write its target later.
  const mayWrite = (effects.guessed && !onlyReads(words)) || program === 'ln';
  const removed = all(program === 'mv' ? effects.reads : effects.deletes);
  const guessed = mayWrite
    ? [...all(withoutInput(command, effects.reads)), ...here(pathsIn(code && code.replace(plainRead, ' ')))]
    : [];
  const suspect = [
    // A skill hands its own files to programs all the time.
    ...guessed.filter(
      (path) => isGuarded(site, path) && !namedAllTheTime.test(pathAct(site, 'write', path, 'program').place!.holds),
    ),
    ...[...all(effects.replaces), ...removed.flatMap(({ real }) => inAgentFolder(real))].filter((path) =>
      isGuarded(site, path),
    ),
  ];
  const filled = recursive
    ? foldersFilled(
        site,
        reads,
        writes.filter(({ real }) => !removed.some((path) => path.real === real)),
      )
    : [];
  const lock = !onlyReads(words) && changesInstall(words) ? [locate('skills-lock.json', site.places.project, '')] : [];

  const overwritten = all(effects.overwrites);
  const lossAt = ({ real }: Located) =>
    removed.some((path) => isBelow(path.real, real))
      ? 'delete'
      : overwritten.some((path) => path.real === real)
        ? 'overwrite'
        : undefined;
  // Nothing obeys an empty folder: the question comes with the file that is put there.
  const makesFolders =
    program === 'mkdir' && command.redirects.every(({ word }) => /^\/dev\/null$|^\d$/.test(word.value));
  const written = (act: PathAct) =>
    makesFolders && act.place?.class === 'consequential' ? { ...act, place: undefined } : act;
  const beyond = beyondProject(site, command, effects);

  const acts: Act[] = [
    ...beyond.acts.map((act): Act => ({ kind: 'program', act })),
    ...reads.map((path, index) =>
      pathAct(site, 'read', path, 'program', {
        recursive: recursive && !namesOnly,
        namesOnly,
        printedBy: index === 0 ? effects.printsSecret : undefined,
      }),
    ),
    ...filled,
    ...[...writes, ...suspect].flatMap((path) => [
      written(pathAct(site, 'write', path, 'program', { loss: lossAt(path) })),
      ...[...new Set([path.real, path.spelled])].flatMap((name) => controlByWrite(site, name, undefined, line)),
    ]),
    ...lock.map((path) => pathAct(site, 'write', path, 'program')),
    ...removed.flatMap(({ real }) => controlByRemoval(site, real)),
    ...(code ? controlByCode(code) : []),
    ...[...beyond.hosts, ...addressesInCode(code).map(hostOf)].map((host) => hostAct(host)),
  ];
  // Go takes a list of registries, such as `https://proxy.example,direct`.
  for (const registry of effects.registry?.split(/[,|]/) ?? [])
    if (registry.includes('://') || words.includes('config')) acts.push(hostAct(hostOf(registry), true));
  const real = (paths: Located[]) => paths.map((path) => path.real);
  return { acts, writes: real(writes), opened: real(opened) };
}

/** The shell opens a file after `<` for reading alone. It counts once more for each argument that names it. */
function withoutInput({ redirects, folder }: Command, reads: string[]): string[] {
  const inputs = redirects.flatMap(({ kind, word }) => (kind === 'read' ? pathFrom(folder, word.value) : []));
  return reads.filter((path, index) => !inputs.includes(path) || reads.indexOf(path) < index);
}

/** Deleting or moving an agent's folder, or `.git`, takes its settings along. */
function inAgentFolder(folder: string): Located[] {
  const entries = placeOf('write', baseName(folder), { recursive: true }) ? readFolder(folder) : [];
  return entries.map(({ name }) => ({ spelled: `${folder}/${name}`, real: `${folder}/${name}` }));
}

/** A copy or an archive can put anything in its target, and puts there what its sources hold now. */
function foldersFilled(site: CallSite, sources: Located[], targets: Located[]): Act[] {
  const names = sources
    .slice(0, mostSources)
    .flatMap(({ real }) => readFolder(real).map(({ name }) => name))
    .filter((name) => name.startsWith('.') && name !== '.git');
  return targets
    .slice(0, mostSources)
    .flatMap((target) => [
      target,
      ...names
        .slice(0, mostNamed)
        .map((name) => ({ spelled: `${target.spelled}/${name}`, real: `${target.real}/${name}` })),
    ])
    .map((path) => pathAct(site, 'write', path, 'program', { recursive: true }))
    .filter(({ place }) => place);
}

/** The files that a patch changes. The line itself may be writing the patch. */
function patchedBy(site: CallSite, { patches }: Effects, line: string): string[] {
  if (patches.length === 0) return [];
  const files = patches.flatMap((path) => locateAll(path, site)).slice(0, mostSources);
  const texts = files.map(({ real }) => readSmallFile(real));
  return [line, ...texts].flatMap(pathsInPatch);
}

function hostAct(host: string | undefined, registry = false): Act {
  return { kind: 'host', host: host === undefined || isDynamic(host) ? dynamic : host, by: 'program', registry };
}

/** Credentials are asked about as reads already, and a plugin's, provisioned or mounted skill names its own files all the time. */
function isGuarded(site: CallSite, path: Located): boolean {
  const { place } = pathAct(site, 'write', path, 'program');
  if (place?.class !== 'sensitive' || place.holds === 'credentials') return false;
  const provisioned = portable(realPath(join(site.context.folders.data, 'account')));
  const mounted = (currentRun(site.context)?.skills ?? []).map(({ folder }) => portable(folder));
  const holders = [...site.agentHomes.map((home) => `${home.path}/plugins`), provisioned, ...mounted];
  return !holders.some((folder) => isBelow(folder, path.real));
}

function inlineCode({ redirects, wraps }: Command, { runs }: Effects): string {
  if (wraps || !runs) return '';
  if (runs.from === 'inline') return runs.value;
  return (runs.from === 'stdin' && redirects.find(({ kind }) => kind === 'text')?.word.value) || '';
}

function pathsIn(code: string): string[] {
  if (!code) return [];
  const literals = code.match(/(?<=["'`])[~./\w-][\w.@~/ -]{2,255}(?=["'`])/g) ?? [];
  return literals.filter((text) => /^\.\w|\/|\.json$/.test(text)).slice(0, mostNamed);
}
