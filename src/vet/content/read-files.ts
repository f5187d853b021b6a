import { UnpackBudget } from '../../archive/entry.ts';
import type { Bundle } from '../../skill/bundle.ts';
import type { Evidence } from '../evidence.ts';
import type { FileRecord } from '../report.ts';
import { checkPlugin } from '../rules/declarations.ts';
import { readFile } from './read-file.ts';
import type { ScannedFile, BundleReader } from './reader.ts';

const megabyte = 1024 ** 2;
/** For all that one skill's archives and documents unpack to, together. */
export const unpackLimits = { files: 5000, fileBytes: 25 * megabyte, totalBytes: 50 * megabyte };

/** Reads every file of a bundle. `onInner` is shown each one that is found inside another. */
export async function readFiles(
  evidence: Evidence,
  { files }: Pick<Bundle, 'files'>,
  onInner?: (item: ScannedFile) => void,
): Promise<FileRecord[]> {
  const reader: BundleReader = {
    evidence,
    budget: new UnpackBudget(unpackLimits),
    isPlugin: checkPlugin(evidence, files),
    read: (item, summary) => {
      onInner?.(item);
      return readFile(reader, item, { summary });
    },
  };
  const records: FileRecord[] = [];
  for (const file of files) records.push(await readFile(reader, { ...file, depth: 0 }, { hash: file.sha256 }));
  return records;
}
