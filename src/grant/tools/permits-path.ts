import { matchesWildcard } from '../../text/wildcard.ts';
import type { ToolRule } from './tool-rule.ts';

/** What the patterns of a rule are relative to. All are absolute, with forward slashes. */
export interface Anchors {
  project: string;
  home: string;
  skill: string;
}

/** Whether a rule covers an absolute path. Being able to write a file includes reading it. */
export function listsPath(
  rules: readonly ToolRule[],
  access: 'read' | 'write',
  path: string,
  anchors: Anchors,
): boolean {
  return rules.some((rule) => {
    if (rule.kind !== access && rule.kind !== 'write') return rule.kind === 'any';
    const pattern = 'pattern' in rule ? rule.pattern : undefined;
    return !pattern || anchored(pattern, anchors).some((glob) => coversPath(glob, path));
  });
}

/** Whether a glob matches a path or a folder above it. `*` stays within one name and `**` crosses folders. */
export function coversPath(glob: string, path: string): boolean {
  const names = path.split('/').filter(Boolean);
  let reached = [0];
  for (const piece of glob.split('/').filter((name) => name && name !== '.')) {
    const first = reached[0];
    if (first === undefined) return false;
    reached =
      piece === '**'
        ? Array.from({ length: names.length - first + 1 }, (_, index) => first + index)
        : reached.filter((at) => at < names.length && matchesWildcard(piece, names[at]!)).map((at) => at + 1);
  }
  return reached.length > 0;
}

/** Claude Code reads `//x` as absolute and `/x` as the project's; authors write `/tmp/x` and mean it, so that is both. */
function anchored(pattern: string, { project, home, skill }: Anchors): string[] {
  const [, variable, rest = ''] = /^(~|\$\{?\w+\}?)(\/.*)?$/.exec(pattern) ?? [];
  if (variable) {
    const base = /SKILL/.test(variable) ? skill : /PROJECT/.test(variable) ? project : /~|HOME/.test(variable) && home;
    return base ? [base + rest] : [];
  }
  if (pattern.startsWith('//')) return [pattern];
  if (pattern.startsWith('/')) return [project + pattern, ...(/^\/[^*]/.test(pattern) ? [pattern] : [])];
  return [pattern.replace(/\/$/, '').includes('/') ? `${project}/${pattern}` : `${project}/**/${pattern}`];
}
