import { join } from 'node:path';
import { projectRoots } from '../candidates.ts';
import type { AgentCatalog, Loader, Root } from '../loader.ts';
import { readPlainly } from './plain-skill.ts';

/** The catalog of an editor that is known only from its documentation: its folders, read as the specification says. */
export function editorCatalog(inProject: string[], inHome: string[], candidates: Loader['candidates']): AgentCatalog {
  return {
    loader: (context) => ({
      roots: [
        ...projectRoots(context, inProject),
        ...inHome.map((folder): Root => ({ path: join(context.home, folder), origin: 'user' })),
      ],
      candidates,
      read: readPlainly,
    }),
  };
}
