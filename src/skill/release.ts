import { isRecord } from '../text/record.ts';
import type { Bundle } from './bundle.ts';
import type { Manifest } from './manifest/manifest.ts';

/** What a skill says of its own version and licence. */
export interface Release {
  version?: string;
  license?: string;
}

const licenceFile = /^(licen[cs]e|copying)(\.\w+)?$/i;

export function releaseOf({ fields }: Manifest, { files }: Bundle): Release {
  const metadata = isRecord(fields.metadata) ? fields.metadata : {};
  const file = files.find(({ path }) => licenceFile.test(path));
  return {
    version: textOf(metadata.version ?? fields.version),
    license: textOf(fields.license ?? metadata.license) ?? (file && `see ${file.path}`),
  };
}

function textOf(value: unknown): string | undefined {
  return ((typeof value === 'string' || typeof value === 'number') && String(value).trim()) || undefined;
}
