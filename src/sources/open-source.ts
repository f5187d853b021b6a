import { resolve } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { openGit } from './git/open-git.ts';
import type { PluginSource } from './marketplace/plugins.ts';
import { withPlugins } from './marketplace/with-plugins.ts';
import { openFolder } from './open-folder.ts';
import type { Session } from './session.ts';
import type { OpenSource, Origin, Source } from './source.ts';
import { siteName } from './web/site-name.ts';

/** A source as a lock entry names it, with that entry and the folder that the lock's paths start from. */
type LockedSource = Source & { locked?: { origin: Origin; root: string } };

/** Opens the newest version of a source that its spelling allows. */
export async function openSource(session: Session, source: LockedSource): Promise<OpenSource> {
  const opened = await openAlone(session, source);
  // A locked skill that leaves a marketplace's repository must not be followed into someone else's.
  if (source.locked) return opened;
  return withPlugins(session.context, opened, {
    subpath: source.kind === 'git' ? source.subpath : undefined,
    local: isOnThisMachine(source),
    open: (plugin) => openPlugin(session, plugin),
  });
}

/** The source that a lock entry names. `root` is the folder that the lock's relative paths start from. */
export function sourceOf(origin: Origin, root: string): LockedSource {
  return { ...placeOf(origin, root), locked: { origin, root } };
}

export function isOnThisMachine(source: Source): boolean {
  return source.kind === 'folder' || (source.kind === 'git' && source.url.startsWith('file://'));
}

async function openAlone(session: Session, source: LockedSource): Promise<OpenSource> {
  const { context } = session;
  switch (source.kind) {
    case 'git':
      return openGit(session.mirror(source.url), source, context.warn);
    case 'folder':
      return openFolder(context, source.path);
    case 'download':
      return (await import('./web/open-download.ts')).openDownload(context, source.url);
    case 'web':
      return (await import('./web/open-web.ts')).openWeb(context, source.url);
    case 'npm': {
      const { locked } = source;
      if (locked?.origin.sourceType === 'node_modules')
        return (await import('./npm/dependencies.ts')).openLockedPackage(context, locked.root, locked.origin);
      return (await import('./npm/open-npm.ts')).openNpm(context, source.package, { version: locked?.origin.version });
    }
    case 'team':
      return (await import('./team/open-team.ts')).openTeam(context, source.name, source.locked?.origin.version);
  }
}

async function openPlugin(session: Session, plugin: PluginSource): Promise<OpenSource> {
  if (plugin.kind === 'git') return openAlone(session, plugin);
  return plugin.kind === 'npm'
    ? (await import('./npm/open-npm.ts')).openNpm(session.context, plugin.package, plugin)
    : (await import('./web/open-download.ts')).openDownload(session.context, plugin.url, plugin.digest);
}

/** `source` is what people read in a review of the lock, so no other field may send the fetch elsewhere. */
function placeOf({ source, sourceType, sourceUrl, sourceBaseUrl, ref }: Origin, root: string): Source {
  switch (sourceType) {
    case 'github':
      return { kind: 'git', type: 'github', url: `https://github.com/${source}.git`, repository: source, ref };
    case 'gitlab':
    case 'git':
      return { kind: 'git', type: sourceType, url: sourceUrl ?? source, ref };
    case 'local':
      return { kind: 'folder', path: resolve(root, source) };
    case 'download':
      return { kind: 'download', url: source };
    case 'well-known': {
      const url = sourceBaseUrl ?? sourceUrl ?? `https://${source}`;
      if (siteName(url) === source) return { kind: 'web', url };
      throw new SkillmoatError('invalid_lock', `the lock names the site ${source}, but gives the address ${url}`);
    }
    case 'npm':
      return { kind: 'npm', package: source.replace(/^npm:/, '') + (ref ? `@${ref}` : '') };
    case 'node_modules':
      return { kind: 'npm', package: source };
    case 'team':
      return { kind: 'team', name: source.replace(/^team:/, '') };
    default:
      throw new SkillmoatError('unsupported_source', `sources of type "${sourceType}" are not supported`);
  }
}
