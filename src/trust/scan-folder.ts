import { readManifestText } from '../agents/candidates.ts';
import { hasCode } from '../error.ts';
import type { Context } from '../settings/context.ts';
import { createBundle, fileOf, type Bundle } from '../skill/bundle.ts';
import { manifestName } from '../skill/manifest/manifest.ts';
import { isLitter, provenanceName } from '../skill/paths.ts';
import { folderTree } from '../skill/tree/folder-tree.ts';
import { readBundle } from '../skill/tree/read-bundle.ts';
import type { Tree, TreeEntry } from '../skill/tree/tree.ts';
import { cachedReport } from '../sources/report-cache.ts';
import type { Report } from '../vet/report.ts';
import { isInstalledDependency, type Integrity } from './integrity.ts';

export interface Scan {
  report: Report;
  /** What was not read: folders that were passed over, or all but SKILL.md where the skill is past the limits. */
  unread: string[];
  oversized: boolean;
}

/** Scans the files that are the skill's own: not those added since its approval, nor its installed dependencies. */
export function scanOwnFiles(context: Context, folder: string, integrity: Integrity): Promise<Scan> {
  const added = integrity.difference?.added ?? [];
  return scanFolder(context, folder, (path) => added.includes(path) || isInstalledDependency(integrity, path));
}

/** Scans a skill as it stands on disk, before policy. Entries that `leaveOut` names are not read, nor is litter, unless it was shipped and has `changed`. */
export async function scanFolder(
  context: Context,
  folder: string,
  leaveOut: (path: string) => boolean,
  changed: readonly string[] = [],
): Promise<Scan> {
  const whole = folderTree(folder, { withFinderFiles: true, throughMirror: true });
  const unread = new Set<string>();
  const keeps = ({ path, name, kind }: TreeEntry) => {
    if (kind !== 'folder' && isLitter(path) && !changed.includes(path)) return false;
    const left = name !== '.git' && leaveOut(kind === 'folder' ? `${path}/` : path);
    if (left) unread.add(path);
    return !left && path !== provenanceName;
  };
  const tree: Tree = {
    ...whole,
    list: async (folders) => (await whole.list(folders)).map((list) => list.filter(keeps)),
  };

  let bundle: Bundle;
  let oversized = false;
  try {
    bundle = await readBundle(tree, tree.root);
  } catch (error) {
    if (!hasCode(error, 'too_large', 'unsafe_path')) throw error;
    oversized = error.code === 'too_large';
    bundle = createBundle([]);
    unread.add(`everything but ${manifestName}`);
  }
  // Claude Code reads a SKILL.md through a link, so that text is what has to be scanned.
  const text = fileOf(bundle, manifestName) ? undefined : readManifestText(folder);
  if (text !== undefined) {
    const manifest = { path: manifestName, bytes: Buffer.from(text), executable: false };
    const oddities = bundle.oddities.filter(({ path }) => path !== manifestName);
    bundle = createBundle([...bundle.files, manifest], oddities);
  }
  return { report: await cachedReport(context, bundle), unread: [...unread], oversized };
}
