import { Budget } from '../../archive/entry.ts';
import type { Bundle } from '../../skill/bundle.ts';
import type { Evidence, Note } from '../evidence.ts';
import { Recent } from '../recent.ts';
import type { FileRecord } from '../report.ts';
import { pluginFolder } from '../rules/declarations.ts';
import { typeOf } from './file-type.ts';
import { readFile } from './read-file.ts';
import type { ScannedFile, BundleReader } from './reader.ts';

const megabyte = 1024 ** 2;
/** For all that one skill's archives and documents unpack to, together. */
export const unpackLimits = { files: 5000, fileBytes: 25 * megabyte, totalBytes: 50 * megabyte };

/** Weighed by the memory that each may hold on to. */
const recentTexts = new Recent<{ record: FileRecord; notes: Note[] }>(8 * megabyte);

/** Reads every file of a bundle. `onInner` is shown each one that is found inside another. */
export async function readFiles(
  evidence: Evidence,
  { files }: Pick<Bundle, 'files'>,
  onInner?: (item: ScannedFile) => void,
): Promise<FileRecord[]> {
  const plugin = files.find(({ path }) => path.toLowerCase() === '.claude-plugin/plugin.json');
  if (plugin) {
    evidence.can('autorun', 'plugin', { file: plugin.path, line: 1 });
    evidence.find(pluginFolder, { file: plugin.path, line: 1 }, 'makes Claude Code load the folder as a plugin');
  }
  const reader: BundleReader = {
    evidence,
    budget: new Budget(unpackLimits),
    isPlugin: plugin !== undefined,
    read: (item, summary) => {
      onInner?.(item);
      return readFile(reader, item, { summary });
    },
  };
  const records: FileRecord[] = [];
  for (const file of files) records.push(await readOnce(reader, file));
  return records;
}

/** Skills share files, such as schemas and licences. What a text holds depends on nothing but what is in the key. */
async function readOnce(reader: BundleReader, file: Bundle['files'][number]): Promise<FileRecord> {
  const { evidence } = reader;
  const key = `${file.sha256} ${file.executable} ${reader.isPlugin} ${file.path}`;
  const known = recentTexts.get(key);
  if (known) {
    for (const note of known.notes) note(evidence);
    return { ...known.record };
  }

  // Anything but text may draw on the bundle's budget. A short text is read as quickly as it is remembered.
  const type = typeOf(file.bytes);
  evidence.notes = type.family === 'text' && file.bytes.length > 4000 ? [] : undefined;
  const record = await readFile(reader, { ...file, depth: 0 }, { hash: file.sha256, type });
  const { notes } = evidence;
  evidence.notes = undefined;
  if (notes)
    recentTexts.add(
      key,
      { record: { ...record }, notes },
      500 + (notes.length && file.bytes.length + notes.length * 200),
    );
  return record;
}
