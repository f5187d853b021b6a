import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../files/read.ts';

/** How installing for an agent differs from what its row in the table says. */
export interface Quirks {
  /** Whether a project uses it, where no path shows that. */
  isUsedIn?(projectRoot: string): boolean;
  /** It has been renamed, and keeps its skills in the first of its signs that exists. */
  keepsEarlierFolder?: true;
  /** It takes a copy of its own, never a link, in a project only: one for each chosen subagent, where `''` is the main agent. */
  subagentFolder?: (subagent: string) => string;
  /** It refuses a skill with any other key in its frontmatter, so its copy is reduced to these. */
  frontmatterKeys?: string[];
}

const eveDependency = /"(?:d|devD)ependencies"\s*:\s*\{[^}]*"eve"\s*:/;

export const quirks: Record<string, Quirks> = {
  openclaw: { keepsEarlierFolder: true },
  eve: {
    isUsedIn: (root) =>
      existsSync(join(root, 'agent')) && eveDependency.test(readText(join(root, 'package.json')) ?? ''),
    subagentFolder: (subagent) => join('agent', subagent && join('subagents', subagent), 'skills'),
    frontmatterKeys: ['name', 'description', 'license', 'compatibility', 'version', 'metadata'],
  },
};
