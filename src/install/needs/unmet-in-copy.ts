import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { manifestBytes, type Bundle } from '../../skill/bundle.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { isPlugin } from '../../skill/plugin.ts';
import { referencesOf } from '../../skill/references/file-references.ts';
import { surelyNeedsSkill } from '../../skill/references/name-references.ts';
import { pathReferences } from '../../skill/references/path-references.ts';
import { reliedOn } from './broken.ts';

/** The paths that an installed skill relies on and that lead nowhere. As agents do, it resolves `..` without following links. */
export function unmetInCopy(folder: string, bundle: Bundle): string[] {
  const isWholePlugin = isPlugin(bundle.files);
  const lost = pathReferences(manifestName, new TextDecoder().decode(manifestBytes(bundle))).filter(
    ({ base, path, isUsedAtLoad }) =>
      (base === 'plugin' && !isWholePlugin && !isUsedAtLoad) || !existsSync(join(folder, path)),
  );
  return reliedOn(lost).map(({ written, line }) => `${manifestName}:${line} needs ${written}, which is not there`);
}

/** The skills that an installed one cannot do without, as far as its own text shows, and that are not here. */
export function absentSkills(bundle: Bundle, hasSkill: (name: string) => boolean): string[] {
  return referencesOf({ path: manifestName, bytes: manifestBytes(bundle) })
    .names.filter((reference) => surelyNeedsSkill(reference) && !hasSkill(reference.name))
    .map(({ name, line }) => `${manifestName}:${line} needs the skill ${name}, which is not here`);
}
