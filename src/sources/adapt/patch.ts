import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { SkillmoatError } from '../../error.ts';
import { sha256 } from '../../files/hash.ts';
import { statOf } from '../../files/read.ts';
import { textOf } from '../../files/text-of.ts';
import type { Bundle } from '../../skill/bundle.ts';
import { executablesOf } from '../../skill/digest.ts';
import { assertWithinLimits, type Limits } from '../../skill/limits.ts';
import { applyPatch } from '../../skill/patch/apply-patch.ts';
import type { FileEdit } from '../../skill/patch/file-edit.ts';
import { formatPatch } from '../../skill/patch/format-patch.ts';
import { makePatch } from '../../skill/patch/make-patch.ts';
import { parsePatch } from '../../skill/patch/parse-patch.ts';
import { listSome } from '../../text/wording.ts';
import type { SourcedSkill } from '../source.ts';
import { adapted, type LockedPatch } from './adaptation.ts';

const largestPatch = 50 * 1024 ** 2;

/** The skill with these files, and the text of the patch that makes them from its own. With no difference, no patch. */
export function withEdits(
  skill: SourcedSkill,
  edited: Bundle,
  file: string,
): { skill: SourcedSkill; patchText?: string } {
  const edits = makePatch(skill.bundle.files, edited.files);
  const patchText = formatPatch(edits);
  if (!patchText) return { skill };
  if (Buffer.byteLength(patchText) > largestPatch) throw invalid(file, 'would be larger than 50 MB');
  const executables = executablesOf(skill.bundle.files);
  const patch: LockedPatch = {
    file,
    sha256: sha256(patchText),
    from: skill.bundle.digest,
    to: edited.digest,
    executables: executables.length > 0 ? executables : undefined,
    replaced: replacedBy(edits, skill),
  };
  return { skill: adapted(skill, { ...edited, oddities: skill.bundle.oddities }, { patch }), patchText };
}

/** Applies the patch that a lock records. Files that it was not made from stay as they are, and fail the caller's digest. */
export function patchedAsLocked(skill: SourcedSkill, patch: LockedPatch, root: string, limits: Limits): SourcedSkill {
  if (skill.bundle.digest !== patch.from) return skill;
  const edits = readLockedPatch(root, patch);
  const bundle = patchedOrThrow(skill.bundle, edits, patch.file);
  if (!isDeepStrictEqual(replacedBy(edits, skill), patch.replaced))
    throw invalid(patch.file, 'replaces other files than its lock entry says');
  assertWithinLimits(bundle.files, limits, skill.name);
  return adapted(skill, bundle, { patch });
}

export function patchedOrThrow(bundle: Bundle, edits: readonly FileEdit[], file: string): Bundle {
  const result = applyPatch(bundle, edits);
  if ('conflicts' in result) throw invalid(file, `does not fit ${listSome(result.conflicts)}`);
  return result;
}

/** A patch's edits. It throws unless they are the ones that were locked; how the file was saved makes no difference. */
export function readLockedPatch(root: string, patch: LockedPatch): FileEdit[] {
  const edits = readPatch(root, patch.file);
  if (sha256(formatPatch(edits)) === patch.sha256) return edits;
  throw new SkillmoatError('invalid_patch', `${patch.file} has changed since it was locked`, {
    hint: 'restore it from git, or review and pin it with `skillmoat patch NAME --apply`',
  });
}

export function readPatch(root: string, file: string): FileEdit[] {
  const stats = statOf(join(root, file));
  if (!stats) throw invalid(file, 'is missing');
  if (!stats.isFile() || stats.size > 2 * largestPatch) throw invalid(file, 'is not a regular file of at most 100 MB');
  const text = textOf(readFileSync(join(root, file)));
  if (text === undefined) throw invalid(file, 'is not UTF-8 text');
  return parsePatch(text, file);
}

function replacedBy(edits: readonly FileEdit[], { bundle, origin }: SourcedSkill): LockedPatch['replaced'] {
  if (!origin.wholePlugin) return undefined;
  const hashes = new Map(bundle.files.map((file) => [file.path, file.sha256]));
  return Object.fromEntries(edits.map(({ path }) => [path, hashes.get(path) ?? '']));
}

function invalid(file: string, problem: string): SkillmoatError {
  return new SkillmoatError('invalid_patch', `${file} ${problem}`, {
    hint: 'restore it from git; `skillmoat patch NAME` writes it anew from the installed copy, and with --drop removes it',
  });
}
