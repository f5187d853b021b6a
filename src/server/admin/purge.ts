import type { SkillVersion } from '../../protocol/directory.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { purgeVersion } from '../directory/purge.ts';
import type { StoreOptions } from '../store.ts';
import { commandLine, requireData, withStore } from './with-store.ts';

export interface PurgeOptions extends StoreOptions {
  name: string;
  version: number;
  reason: string;
}

/** Deletes a directory version's files, also while the server runs. */
export async function purge(
  context: Context,
  { name, version, reason, ...options }: PurgeOptions,
): Promise<SkillVersion> {
  await requireData(context, options);
  return withStore(context, options, (store) =>
    purgeVersion(store, { actor: commandLine, params: { name, version } }, oneLine(reason, 1000)),
  );
}
