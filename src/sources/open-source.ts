import { kindOf, type Source } from './kinds/registry.ts';
import type { PluginSource } from './marketplace/plugins.ts';
import { withPlugins } from './marketplace/with-plugins.ts';
import type { Session } from './session.ts';
import type { OpenSource } from './source.ts';

/** Opens the newest version of a source that its spelling allows. */
export async function openSource(session: Session, source: Source): Promise<OpenSource> {
  const opened = await kindOf(source).open(session, source, source.locked);
  // A locked skill that leaves a marketplace's repository must not be followed into someone else's.
  if (source.locked) return opened;
  return withPlugins(session.context, opened, {
    subpath: source.kind === 'git' ? source.subpath : undefined,
    local: isOnThisMachine(source),
    open: (plugin) => openPlugin(session, plugin),
  });
}

export function isOnThisMachine(source: Source): boolean {
  return source.kind === 'folder' || (source.kind === 'git' && source.url.startsWith('file://'));
}

async function openPlugin(session: Session, plugin: PluginSource): Promise<OpenSource> {
  if (plugin.kind === 'git') return kindOf(plugin).open(session, plugin);
  return plugin.kind === 'npm'
    ? (await import('./kinds/npm/open-npm.ts')).openNpm(session.context, plugin.package, plugin)
    : (await import('./kinds/web/open-download.ts')).openDownload(session.context, plugin.url, plugin.digest);
}
