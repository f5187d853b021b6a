import type { Manifest } from './manifest.ts';
import { failsStrictly } from './problem.ts';

/**
 * A SKILL.md that every agent reads as Skillmoat does, with the same body. It is `undefined` where the file will do as it
 * is, so that only frontmatter which an agent would reject or drop is written anew.
 */
export function loadableManifest(manifest: Manifest, name: string, description: string): string | undefined {
  const { problems, fields, body } = manifest;
  if (!problems.some(failsStrictly)) return undefined;
  const { stringify } = require('yaml') as typeof import('yaml');
  const complete = { ...fields, name: manifest.name ?? name, description: description || name };
  return `---\n${stringify(complete, { lineWidth: 0, aliasDuplicateObjects: false })}---\n${body}`;
}
