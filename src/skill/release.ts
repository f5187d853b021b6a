import { isRecord } from '../text/record.ts';
import type { Manifest } from './manifest/manifest.ts';

/** What a skill says of its own version and licence. */
export interface Release {
  version?: string;
  license?: string;
}

const numericVersion = /(?<![\w-])version:\s*([\d.]+)/;
const licenceFile = /^(licen[cs]e|copying)(\.\w+)?$/i;

export function releaseOf({ fields, entries }: Manifest, { files }: { files: readonly { path: string }[] }): Release {
  const metadata = isRecord(fields.metadata) ? fields.metadata : {};
  const file = files.find(({ path }) => licenceFile.test(path));
  const version = metadata.version ?? fields.version;
  // YAML reads an unquoted 1.10 as the number 1.1.
  const source = metadata.version ? entries.get('metadata')?.source : `version:${entries.get('version')?.source}`;
  const typed = typeof version === 'number' ? numericVersion.exec(source ?? '')?.[1] : undefined;
  return {
    version: textOf(Number(typed) === version ? typed : version),
    license: textOf(fields.license ?? metadata.license) ?? (file && `see ${file.path}`),
  };
}

function textOf(value: unknown): string | undefined {
  return ((typeof value === 'string' || typeof value === 'number') && String(value).trim()) || undefined;
}
