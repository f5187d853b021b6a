import { basename, dirname } from 'node:path';
import type { Adapter } from '../../agents/adapter.ts';
import { hooksFile } from '../../agents/folders.ts';
import { adapters } from '../../agents/registry.ts';
import type { Act } from '../../grant/decision/act.ts';
import { isBelow } from '../../grant/decision/paths.ts';
import { isOwnState, type CallSite } from './call-site.ts';
import { portable } from './locate.ts';

const ownFileName = /^(skills-lock|\.skill-lock|skillmoat)\.json$/i;

export const control = (what: string): Act => ({ kind: 'control', reason: `Only the user may ${what}` });

/** A file's text before and after a call, or as much of each as the call shows. */
export interface Rewrite {
  before: string;
  after: string;
}

/**
 * Whether changing a file changes a grant or could switch the guard off. Without `rewrite` the new text is not known,
 * and `line` is the command line that writes it.
 */
export function controlByWrite(site: CallSite, path: string, rewrite: (() => Rewrite) | undefined, line = ''): Act[] {
  const name = basename(path);
  if (isOwnState(site, path) || ownFileName.test(name))
    return [control(`change ${name}, where Skillmoat keeps grants, policy or its own state`)];
  // On Windows and macOS, a file that is made as `Settings.json` is read as `settings.json`.
  const folded = path.toLowerCase();
  const holdsGuard = site.agentHomes.some(
    ({ adapter, path: home }) =>
      isMachineHookFile(site, adapter, path) ||
      [adapter.hookFiles.user, ...adapter.offSwitches.userFiles].some(
        (file) => folded === `${home}/${file}`.toLowerCase(),
      ),
  );
  const mayHoldSwitch = adapters.some(({ home, offSwitches }) =>
    offSwitches.projectFiles.some((file) => folded.endsWith(`/${offSwitches.projectFolder ?? home.folder}/${file}`)),
  );
  if (!holdsGuard && !mayHoldSwitch) return [];
  const settings = ['SKILLMOAT_\\w+', ...adapters.map(({ offSwitches }) => offSwitches.setting.source)];
  const switches = new RegExp(settings.join('|'), 'g');
  const change = rewrite?.();
  const harmless = change
    ? String(change.before.match(switches)) === String(change.after.match(switches)) &&
      ourHooksIn(change.before) === ourHooksIn(change.after)
    : !holdsGuard && !line.match(switches);
  return harmless ? [] : [control(`make a change to ${name} that could switch the guard off`)];
}

/** The path may have a link resolved, as `/etc` is on macOS. */
function isMachineHookFile({ context }: CallSite, adapter: Adapter, path: string): boolean {
  if (!adapter.machine) return false;
  const files = [context, { ...context, env: {} }].map((each) => portable(hooksFile(each, adapter, true)));
  return files.some((file) => path.endsWith(file));
}

/** Whether deleting or moving a folder takes the guard's hooks or state with it. */
export function controlByRemoval({ own, agentHomes }: CallSite, folder: string): Act[] {
  return [...own, ...agentHomes.map(({ adapter, path }) => dirname(`${path}/${adapter.hookFiles.user}`))].some((kept) =>
    isBelow(folder, kept),
  )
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
