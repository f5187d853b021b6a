import { chmod, lstat, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '../error.ts';

/** Deletes a file or folder, read-only parts included. It can take seconds, so it does not block. */
export async function removeTree(path: string): Promise<void> {
  const remove = () => rm(path, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(async (error: unknown) => {
    if (!hasCode(error, 'EACCES')) throw error;
    await makeWritable(path);
    await remove();
  });
}

/** Tools such as Go leave read-only folders, which only root can empty as they are. Links are not followed. */
async function makeWritable(folder: string): Promise<void> {
  try {
    if (!(await lstat(folder)).isDirectory()) return;
    await chmod(folder, 0o700);
    for (const entry of await readdir(folder, { withFileTypes: true }))
      if (entry.isDirectory()) await makeWritable(join(folder, entry.name));
  } catch (error) {
    // A removal that has failed may still be at work elsewhere in the tree.
    if (!hasCode(error, 'ENOENT')) throw error;
  }
}
