import { posix } from 'node:path';
import type { SkillFile } from '../../skill/bundle.ts';
import { isPlugin } from '../../skill/plugin.ts';
import { referencesOf } from '../../skill/references/file-references.ts';
import { markdownFile, type NameReference, type PathReference } from '../../skill/references/reference.ts';
import { isRewrite, type Rewrites } from '../../skill/references/rewrite-paths.ts';
import { childPath, isWithin } from '../../skill/tree/tree.ts';
import { broughtPath } from '../../sources/adapt/bring.ts';
import type { OutsideReader } from '../../sources/adapt/outside-files.ts';
import { brokenReferences, type Written } from './broken.ts';
import { locateReference, type Home, type LocatedReference } from './locate.ts';
import { stepFor, type SiblingChoice, type NeedStep } from './step.ts';

/** What the caller decides as references are followed. `place` is a file and line of the skill. */
export interface Guide {
  read: OutsideReader;
  sibling: SiblingChoice;
  /** The same for a link that is no reason to add a skill, or to name it. */
  present: SiblingChoice;
  /** Told of a path into a neighbour of the installed copy. One that was needed before stays so, and then it says `true`. */
  keeps(folder: string): boolean;
  /** Told of each name that no skill of the source has. */
  unknown(reference: NameReference, place: string): void;
}

export interface Trace {
  /** The files to bring, under their paths in the source. */
  outside: SkillFile[];
  rewrites: Rewrites;
  unmet: string[];
}

/** Brought documents that link to more files than this are a repository's manual, which would draw in all of it. */
const mostLinkedOnward = 20;

/** Follows a skill's references through its source, and those of the files that they lead to. */
export async function trace(home: Home, files: readonly SkillFile[], guide: Guide): Promise<Trace> {
  const result: Trace = { outside: [], rewrites: {}, unmet: [] };
  const [lost, refused, followed] = [[] as Written[], new Map<string, string>(), new Set<string>()];
  const brought = new Map<string, SkillFile>();
  const linkedOnward = new Set<string>();
  const isOnwardLink = ({ reference, file }: NeedStep) => reference.form === 'link' && file.startsWith(broughtPath(''));
  const isWholePlugin = isPlugin(files);

  const linkTo: SiblingChoice = async (...link) => {
    const folder = await guide.sibling(...link);
    if (folder !== undefined) guide.keeps(folder);
    return folder;
  };

  let round = files.map((file) => ({ file, path: childPath(home.folder, file.path), copy: file.path }));
  while (round.length > 0) {
    let steps: NeedStep[] = [];
    for (const { file, path, copy } of round) {
      const { paths, names } = await locatedIn(home, file, path, copy !== file.path);
      await followNames(home, guide, copy, names);
      for (const { reference, located } of paths.filter((each) => each.reference.base !== 'plugin' || !isWholePlugin)) {
        if (located) steps.push(...(await stepFor(home, linkTo, { reference, file: copy }, path, located)));
        else if (copy === file.path && !leadsToKept(guide, copy, reference)) lost.push({ reference, file: copy });
      }
    }

    const onward = steps.filter((step) => isOnwardLink(step) && step.bring.some((path) => !brought.has(path)));
    for (const path of onward.flatMap(({ bring }) => bring)) linkedOnward.add(path);
    if (linkedOnward.size > mostLinkedOnward) steps = steps.filter((step) => !onward.includes(step));

    // One fetch serves the whole round.
    const wanted = [...new Set(steps.flatMap(({ bring }) => bring))];
    const unread = wanted.filter((path) => !brought.has(path) && !refused.has(path));
    (unread.length > 0 ? await guide.read(unread) : []).forEach((file, index) =>
      typeof file === 'string' ? refused.set(unread[index]!, file) : brought.set(file.path, file),
    );

    round = [];
    for (const { reference, file, bring, isLeaf, becomes } of steps) {
      const why = bring.length > 0 && bring.every((path) => refused.has(path)) && refused.get(bring[0]!);
      const place = `${file}:${reference.line}`;
      if (why) result.unmet.push(`${place} needs ${bring[0]}, which ${why} and is never brought`);
      else if (becomes === undefined || (becomes !== reference.written && !isRewrite(reference.written, becomes)))
        result.unmet.push(`${place} has ${reference.written}, which cannot be made to lead to the installed file`);
      else if (becomes !== reference.written) (result.rewrites[file] ??= {})[reference.written] ??= becomes;
      for (const path of isLeaf ? [] : bring.filter((each) => brought.has(each) && !followed.has(each))) {
        followed.add(path);
        round.push({ file: brought.get(path)!, path, copy: broughtPath(path) });
      }
    }
  }
  for (const [path, file] of brought)
    if (!followed.has(path) && markdownFile.test(path)) await relink(home, guide, file, brought, result.rewrites);
  return { ...result, outside: [...brought.values()], unmet: [...result.unmet, ...brokenReferences(home, lost)] };
}

function leadsToKept(guide: Guide, file: string, { base, path }: PathReference): boolean {
  const [up, folder] = posix.join(base === 'file' ? posix.dirname(file) : '', path).split('/');
  return up === '..' && folder !== undefined && guide.keeps(folder);
}

/** Further reading brings nothing, but its links to what is installed anyway are made to resolve. */
async function relink(
  home: Home,
  guide: Guide,
  file: SkillFile,
  brought: ReadonlyMap<string, SkillFile>,
  rewrites: Rewrites,
) {
  const copy = broughtPath(file.path);
  for (const { reference, located } of (await locatedIn(home, file, file.path, true)).paths) {
    if (reference.form !== 'link' || located?.entry.kind !== 'file') continue;
    for (const { bring, becomes } of await stepFor(
      home,
      guide.present,
      { reference, file: copy },
      file.path,
      located,
    )) {
      const differs = becomes !== undefined && becomes !== reference.written && isRewrite(reference.written, becomes);
      if (differs && bring.every((path) => brought.has(path))) (rewrites[copy] ??= {})[reference.written] ??= becomes;
    }
  }
}

/** The paths outside a skill that its own files may bring, were no other skill installed. It reads none of them. */
export async function pathsToBring(home: Home, files: readonly SkillFile[]): Promise<string[]> {
  const steps: NeedStep[] = [];
  for (const file of files) {
    const path = childPath(home.folder, file.path);
    for (const { reference, located } of (await locatedIn(home, file, path, false)).paths)
      if (located && !isWithin(home.folder, located.path))
        steps.push(...(await stepFor(home, async () => undefined, { reference, file: file.path }, path, located)));
  }
  return steps.flatMap(({ bring }) => bring);
}

interface LocatedReferences {
  paths: { reference: PathReference; located: LocatedReference | undefined }[];
  names: NameReference[];
}

/** A skill's files are gone through up to three times. What they point at holds only for that source. */
const locatedBefore = new WeakMap<SkillFile, LocatedReferences & Pick<Home, 'siblings'>>();

/** What the file at `path` in the source points at. */
async function locatedIn(home: Home, file: SkillFile, path: string, isBrought: boolean): Promise<LocatedReferences> {
  const known = locatedBefore.get(file);
  if (known?.siblings === home.siblings) return known;
  const { paths, names } = referencesOf(file, isBrought);
  const found: LocatedReferences = { paths: [], names };
  for (const reference of paths) found.paths.push({ reference, located: await locateReference(home, path, reference) });
  locatedBefore.set(file, { ...found, siblings: home.siblings });
  return found;
}

async function followNames(home: Home, guide: Guide, file: string, names: NameReference[]): Promise<void> {
  for (const reference of names.filter(({ name }) => name !== home.name)) {
    const [folder, place] = [await home.siblings.named(reference, home.folder), `${file}:${reference.line}`];
    if (folder === undefined) guide.unknown(reference, place);
    // A skill inside this one comes with it. So does this one with a skill around it, which would then load twice.
    else if (!isWithin(home.folder, folder) && !isWithin(folder, home.folder))
      await guide.sibling(folder, reference.weight, place);
  }
}
