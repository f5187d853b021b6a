import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileOf, manifestBytes, type Bundle } from '../../skill/bundle.ts';
import { manifestName } from '../../skill/manifest/manifest.ts';
import { pathReferences } from '../../skill/references/path-references.ts';
import { pluginManifestPath } from '../../sources/marketplace/whole-plugin.ts';
import { reliedOn } from './broken.ts';

/** The paths that an installed skill relies on and that lead nowhere. As agents do, it resolves `..` without following links. */
export function unmetInCopy(folder: string, bundle: Bundle): string[] {
  const isPlugin = fileOf(bundle, pluginManifestPath) !== undefined;
  const lost = pathReferences(manifestName, new TextDecoder().decode(manifestBytes(bundle))).filter(
    ({ base, path, isUsedAtLoad }) =>
      (base === 'plugin' && !isPlugin && !isUsedAtLoad) || !existsSync(join(folder, path)),
  );
  return reliedOn(lost).map(({ written, line }) => `${manifestName}:${line} needs ${written}, which is not there`);
}
