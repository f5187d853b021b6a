import type { ToldDenial } from '../../agents/headless.ts';
import { formatCapability, type Capability } from '../../grant/capability.ts';
import type { Act, Places } from '../../grant/decision/act.ts';
import { grantPath, isBelow, isScratch, isUnplaced } from '../../grant/decision/paths.ts';
import { listsCommand, toolForCommand } from '../../grant/tools/lists-command.ts';
import { needsNoEntry } from '../../grant/tools/permits-command.ts';
import { listsPath } from '../../grant/tools/permits-path.ts';
import { listsFetch, listsTool } from '../../grant/tools/permits-tool.ts';
import { parseToolRules } from '../../grant/tools/tool-rule.ts';
import type { RecordedCall } from '../../guard/trial-record.ts';
import { actEntry } from '../../programs/acts.ts';
import { sortedUnique } from '../../text/order.ts';

/** A tool call, with nothing in it that depends on where its run was. */
export interface TrialCall extends Pick<RecordedCall, 'kind' | 'tool' | 'argument' | 'stopped'> {
  /** What it reached, as a grant would name it: `host:example.com`. */
  used: string[];
  /** The words of each command on its line, in each spelling. */
  commands: string[][][];
  /** The files that a tool read or wrote, and the hosts that it fetched from. */
  targets: string[];
}

/** `own` are the folders of the run's skills and tools. `mask` takes paths and secrets out of a text. */
export function trialCalls(
  recorded: RecordedCall[],
  denials: ToldDenial[],
  places: Places,
  own: string[],
  mask: (text: string) => string,
): TrialCall[] {
  return recorded.map(({ id, kind, tool, argument, acts, stopped }) => {
    const reason = stopped ?? denials.find((denial) => denial.id === id)?.reason;
    const byTool = acts.filter((act) => 'by' in act && act.by === 'tool');
    return {
      kind,
      tool,
      argument: mask(argument),
      ...(reason !== undefined && { stopped: mask(reason) }),
      used: sortedUnique(acts.flatMap((act) => capabilitiesIn(act, places, own)).map(formatCapability)),
      commands: acts.flatMap((act) =>
        act.kind === 'command' ? [[...act.spellings, act.words].map((words) => words.map(mask))] : [],
      ),
      targets: byTool.flatMap((act) => (act.kind === 'path' ? mask(act.path) : act.kind === 'host' ? act.host : [])),
    };
  });
}

/** Some agents load a skill by reading its file. That counts as the call with which the others load it. */
export function withLoads(calls: RecordedCall[], loaded: readonly string[]): RecordedCall[] {
  if (calls.some(({ kind }) => kind === 'skill')) return calls;
  return [
    ...calls,
    ...loaded.map((name): RecordedCall => ({ kind: 'skill', tool: 'Skill', argument: name, acts: [] })),
  ];
}

function capabilitiesIn(act: Act, places: Places, own: string[]): Capability[] {
  switch (act.kind) {
    case 'command':
      return act.programs.flatMap((value) => (own.includes(value) ? [] : { kind: 'command', value }));
    case 'host':
      return [{ kind: 'host', value: act.host }];
    case 'program':
      return [{ kind: 'act', value: actEntry(act.act) }];
    case 'script':
      return [{ kind: 'script', value: act.path }, ...act.acts.flatMap((inner) => capabilitiesIn(inner, places, own))];
    case 'path': {
      const { path } = act;
      const isOwn =
        isUnplaced(path) || isScratch(path, places) || [places.project, ...own].some((folder) => isBelow(folder, path));
      return isOwn ? [] : [{ kind: act.access, value: grantPath(path, places) }];
    }
    default:
      return [];
  }
}

/** Paths in the run's folder are kept relative, and those in the home folder start with `~`. */
const anchors = { project: '/.', home: '/~', skill: '/<skill>' };

/** Whether an entry of `allowed-tools`, in any agent's words, names a call. */
export function namesCall(entry: string, { kind, tool, argument, commands, targets, used }: TrialCall): boolean {
  const rules = parseToolRules([entry]);
  const ownScript = used.some((capability) => capability.startsWith('script:'));
  const absolute = (path: string) => (path.startsWith('/') ? path : `/${path}`);
  const only = (family: string) => rules.filter((rule) => rule.kind === family || rule.kind === 'any');
  switch (kind) {
    case 'shell':
      return [...commands.flat(), [argument]].some((words) => listsCommand(rules, words, { ownScript }));
    case 'fetch':
      return targets.some((host) => listsFetch(rules, host));
    case 'write':
      return targets.some((path) => listsPath(rules, 'write', absolute(path), anchors));
    case 'read':
    case 'list':
    case 'search':
      return targets.some((path) => listsPath(only('read'), 'read', absolute(path), anchors));
    default:
      return listsTool(rules, tool, argument);
  }
}

/** The narrowest entries of `allowed-tools` that a person would write to permit a call. */
export function entriesFor({ kind, tool, commands, targets }: TrialCall): string[] {
  if (kind === 'shell')
    return commands.flatMap((spellings) => (needsNoEntry(spellings.at(-1)!) ? [] : toolForCommand(spellings[0]!)));
  if (kind === 'fetch') return targets.map((host) => `WebFetch(domain:${host})`);
  if (kind === 'write') return ['Edit', 'Write'];
  return kind === 'skill' ? [] : kind === 'other' || kind === 'subagent' ? [tool] : ['Read'];
}
