import { asText, mappingOf } from '../../text/record.ts';
import type { TaskStep } from './task-reader.ts';

/** What a package manager runs for some scripts of the package.json in `folder`. */
export function scriptSteps(manifest: unknown, names: string[], folder: string): TaskStep[] {
  const scripts = mappingOf(mappingOf(manifest).scripts);
  return names
    .filter((name) => Object.hasOwn(scripts, name))
    .flatMap((name) => [`pre${name}`, name, `post${name}`])
    .flatMap((name) => asText(scripts[name]) || [])
    .map((line) => ({ line, folder }));
}
