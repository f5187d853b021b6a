import { usageError } from '../error.ts';
import { oneLine } from '../text/printable.ts';

/** Reads `NAME` or `NAME@VERSION`, as the team's directory writes them. */
export function parseNamedVersion(text: string): { name: string; version?: number } {
  const [, name, version] = /^([^@]+)(?:@v?([1-9]\d{0,8}))?$/.exec(text) ?? [];
  if (!name) throw usageError(`"${oneLine(text, 80)}" is not a skill's name or NAME@VERSION`);
  return { name, version: version ? Number(version) : undefined };
}
