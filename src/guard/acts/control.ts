import { basename } from 'node:path';
import type { Act } from '../../grant/decision/act.ts';
import { isBelow } from '../../grant/decision/objection.ts';
import { isOwnState, type CallSite } from './call-site.ts';

/** A cheap test of whether a call could concern the guard at all. With no skill active, no other call is looked into. */
export function mayConcernGuard(text: string): boolean {
  return /skillmoat|skills?-lock|\.claude|\.codex|CLAUDE_CONFIG|CODEX_HOME|settings(\.local)?\.json|hooks|config\.toml|requirements\.toml|skill\.md|\b(grant|revoke|guard|claude)\b|--accept/i.test(
    text.replace(/["'\\]/g, ''),
  );
}

export const control = (what: string): Act => ({ kind: 'control', what });

/** A file's text before and after a call, or as much of each as the call shows. */
export interface Rewrite {
  before: string;
  after: string;
}

const switches =
  /disableAllHooks"?\s*:\s*true|allowManagedHooksOnly|allow_managed_hooks_only|SKILLMOAT_\w+|CLAUDE_CODE_(?:SIMPLE|SAFE_MODE|SHELL_PREFIX)|hooks"?\s*=\s*false|trusted_hash.*|hooks\.state.*\s*(?:enabled.*)?/g;

/**
 * Whether changing a file changes a grant or could switch the guard off. Without `rewrite` the new text is not known,
 * and `line` is the command line that writes it.
 */
export function controlByWrite(site: CallSite, path: string, rewrite: (() => Rewrite) | undefined, line = ''): Act[] {
  const name = basename(path);
  if (isOwnState(site, path) || /^(skills-lock|\.skill-lock|skillmoat)\.json$/.test(name))
    return [control(`change ${name}, where Skillmoat keeps grants, policy or its own state`)];
  const { claudeHome, codexHome } = site;
  const holdsGuard =
    [`${claudeHome}/settings.json`, `${codexHome}/hooks.json`, `${codexHome}/config.toml`].includes(path) ||
    /\/(managed-settings\.json|codex\/requirements\.toml)$/.test(path);
  if (!holdsGuard && !/\/\.(claude\/settings(\.local)?\.json|codex\/config\.toml)$/.test(path)) return [];
  const change = rewrite?.();
  const harmless = change
    ? String(change.before.match(switches)) === String(change.after.match(switches)) &&
      ourHooksIn(change.before) === ourHooksIn(change.after)
    : !holdsGuard && !line.match(switches);
  return harmless ? [] : [control(`make a change to ${name} that could switch the guard off`)];
}

/** Whether deleting or moving a folder takes the guard's hooks or state with it. */
export function controlByRemoval({ own, claudeHome, codexHome }: CallSite, folder: string): Act[] {
  return [...own, claudeHome, codexHome].some((kept) => isBelow(folder, kept))
    ? [control(`remove ${folder}, which holds the guard's hooks or state`)]
    : [];
}

/** Our hooks and the events that they are under, in a form that layout does not change. */
function ourHooksIn(text: string): string {
  if (!text.includes('skillmoat-hook')) return '';
  try {
    const { hooks } = JSON.parse(text) as { hooks: Record<string, unknown[]> };
    return Object.entries(hooks)
      .flatMap(([event, groups]) => groups.map((group) => event + JSON.stringify(group)))
      .filter((group) => group.includes('skillmoat-hook'))
      .join();
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof TypeError) return text;
    throw error;
  }
}
