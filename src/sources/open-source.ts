import { resolve } from 'node:path';
import { SkillmoatError } from '../error.ts';
import { openFolder } from './open-folder.ts';
import { openGit } from './git/open-git.ts';
import type { Session } from './session.ts';
import type { OpenSource, Origin, Source } from './source.ts';

/** Opens the newest version of a source that its spelling allows. */
export async function openSource(session: Session, source: Source): Promise<OpenSource> {
  switch (source.kind) {
    case 'git':
      return openGit(session.mirror(source.url), source, session.context.warn);
    case 'folder':
      return openFolder(session.context, source.path);
    default:
      throw unsupported(source.kind);
  }
}

/** The source that a lock entry names. `root` is the folder that the lock's relative paths start from. */
export function sourceOf({ source, sourceType, sourceUrl, ref }: Origin, root: string): Source {
  switch (sourceType) {
    case 'github':
      // The name is what people read in a review of the lock, so no other field may send the fetch elsewhere.
      return { kind: 'git', type: 'github', url: `https://github.com/${source}.git`, repository: source, ref };
    case 'gitlab':
    case 'git':
      return { kind: 'git', type: sourceType, url: sourceUrl ?? source, ref };
    case 'local':
      return { kind: 'folder', path: resolve(root, source) };
    default:
      throw unsupported(sourceType);
  }
}

function unsupported(type: string): SkillmoatError {
  return new SkillmoatError('unsupported_source', `sources of type "${type}" are not supported`);
}
