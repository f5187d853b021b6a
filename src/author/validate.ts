import { basename, relative } from 'node:path';
import { hasCode } from '../error.ts';
import type { Context } from '../settings/context.ts';
import { fileOf, manifestBytes, type Bundle } from '../skill/bundle.ts';
import { readSuite } from '../skill/evals/read-suite.ts';
import { manifestName, parseManifest } from '../skill/manifest/manifest.ts';
import { byteOrder } from '../text/order.ts';
import { checkLoading } from './checks/loading.ts';
import { needsCheck, withUnmet } from './checks/needs.ts';
import { checkReferences } from './checks/references.ts';
import { error, type Remark } from './checks/remark.ts';
import { checkSideEffects } from './checks/side-effects.ts';
import { checkSpecification } from './checks/specification.ts';
import { checkWording } from './checks/wording.ts';
import { findSkillFolders } from './find-skills.ts';
import { readWithout } from './read-draft.ts';

export interface ValidateOptions {
  /** Skills, their SKILL.md files, or folders that hold skills. By default, the working folder. */
  paths?: readonly string[];
  /** Refuse agents' own keys too, as the reference validator does. */
  strict?: boolean;
  fullDepth?: boolean;
}

export interface Validation {
  /** The skill's folder, relative to the working folder. */
  path: string;
  name: string | null;
  valid: boolean;
  errors: Remark[];
  warnings: Remark[];
}

/**
 * Checks skills against the Agent Skills specification, and warns of what makes one work badly.
 *
 * @example const [{ valid, errors }] = await validate(context, { paths: ['skills/pdf'] });
 */
export async function validate(context: Context, options: ValidateOptions = {}): Promise<Validation[]> {
  const validations: Validation[] = [];
  const checkNeeds = needsCheck(context);
  for (const folder of findSkillFolders(context, options.paths ?? [], options)) {
    context.progress(`Checking ${basename(folder)}`);
    try {
      const bundle = await readWithout(folder, (entry) => ['node_modules', '.venv'].includes(entry.name));
      const name = parseManifest(manifestBytes(bundle)).name ?? basename(folder);
      // A faulty test does not keep a skill from working, so `pack` and `publish` do not check these.
      const more = [...(await checkNeeds(folder, name, bundle)), ...readSuite(bundle, name).problems];
      validations.push(validateBundle(context, folder, bundle, options.strict, more));
    } catch (cause) {
      if (!hasCode(cause, 'too_large', 'unsafe_path')) throw cause;
      validations.push(conclude(context, folder, undefined, [error('not-installable', 1, cause.message)]));
    }
  }
  return validations;
}

export function validateBundle(
  context: Context,
  folder: string,
  bundle: Bundle,
  strict = false,
  unmet: Remark[] = [],
): Validation {
  if (!fileOf(bundle, manifestName)) {
    const message = 'SKILL.md is a symlink that leaves the skill, which Codex ignores and no install follows';
    return conclude(context, folder, undefined, [error('not-installable', 1, message)]);
  }
  const manifest = parseManifest(manifestBytes(bundle));
  return conclude(context, folder, manifest.name, [
    ...checkSpecification(manifest, basename(folder), strict),
    ...checkLoading(folder, bundle, manifest),
    ...checkWording(manifest),
    ...checkSideEffects(bundle, manifest),
    ...withUnmet(checkReferences(bundle, manifest), unmet),
  ]);
}

function conclude(context: Context, folder: string, name: string | undefined, remarks: Remark[]): Validation {
  remarks.sort((a, b) => byteOrder(a.file, b.file) || a.line - b.line);
  const errors = remarks.filter(({ severity }) => severity === 'error');
  const warnings = remarks.filter(({ severity }) => severity === 'warning');
  const path = relative(context.cwd, folder) || '.';
  return { path, name: name ?? null, valid: errors.length === 0, errors, warnings };
}
