import { mappingOf } from '../text/record.ts';
import type { Manifest } from './manifest/manifest.ts';
import { pluginFields, type ListedFiles } from './plugin.ts';

/** What a skill says of its own version and licence. */
export interface Release {
  version?: string;
  license?: string;
}

const numericVersion = /(?<![\w-])version:\s*([\d.]+)/;
const licenceFile = /^(licen[cs]e|copying)(\.\w+)?$/i;

export function releaseOf({ fields, entries }: Manifest, { files }: ListedFiles): Release {
  const metadata = mappingOf(fields.metadata);
  const file = files.find(({ path }) => isLicenceFile(path));
  const version = metadata.version ?? fields.version ?? pluginFields({ files }).version;
  // YAML reads an unquoted 1.10 as the number 1.1.
  const source = metadata.version ? entries.get('metadata')?.source : `version:${entries.get('version')?.source}`;
  const typed = typeof version === 'number' ? numericVersion.exec(source ?? '')?.[1] : undefined;
  return {
    version: textOf(Number(typed) === version ? typed : version),
    license: declaredLicence({ fields }, { files }) ?? (file && `see ${file.path}`),
  };
}

export function declaredLicence({ fields }: Pick<Manifest, 'fields'>, bundle: ListedFiles): string | undefined {
  return textOf(fields.license ?? mappingOf(fields.metadata).license ?? pluginFields(bundle).license);
}

export function isLicenceFile(path: string): boolean {
  return licenceFile.test(path);
}

function textOf(value: unknown): string | undefined {
  return ((typeof value === 'string' || typeof value === 'number') && String(value).trim()) || undefined;
}
