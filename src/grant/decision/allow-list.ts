import { onlyReads } from '../../programs/table.ts';
import { listsCommand, toolForCommand } from '../tools/permits-command.ts';
import { coversPath, listsPath } from '../tools/permits-path.ts';
import { listsFetch, listsTool } from '../tools/permits-tool.ts';
import { permitsAnyCommand, toolKey, type ToolRule } from '../tools/tool-rule.ts';
import type { Act, CommandAct, Places } from './act.ts';
import type { ActiveSkill } from './active-skill.ts';
import { grantFlag, isBelow, isUnplaced, shortPath, type Objection } from './objection.ts';

/** Talking to the user, keeping notes, waiting for work that was permitted, and activating a skill, which widens nothing. */
const alwaysPermitted = new Set(
  `AskUserQuestion request_user_input message_user SendUserMessage ReportFindings StructuredOutput Skill ToolSearch
  TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet TaskOutput TaskStop BashOutput KillShell EnterPlanMode
  ExitPlanMode update_plan get_goal ListAgents list_agent_models wait_agent close_agent`
    .split(/\s+/)
    .map(toolKey),
);

/** What the skill's `allowed-tools` has against an act. */
export function againstList(act: Act, skill: ActiveSkill, rules: ToolRule[], places: Places): Objection | undefined {
  const lacks = (what: string, tool: string): Objection => ({
    verdict: 'deny',
    reason: `may not ${what}: that is not in its allowed-tools`,
    flags: grantFlag('tool', tool),
  });

  const againstPath = (access: 'read' | 'write', path: string): Objection | undefined => {
    const free = access === 'read' ? [places.project, skill.folder, ...places.notes] : places.notes;
    if (free.some((folder) => isBelow(folder, path))) return undefined;
    if (listsPath(rules, access, path, { ...places, skill: skill.folder })) return undefined;
    if (access === 'read' && skill.paths.some(({ glob }) => coversPath(glob, path))) return undefined;
    const tool = access === 'read' ? 'Read' : 'Write';
    if (isUnplaced(path)) return { ...lacks(`${access} a path that is only known at run time`, tool), verdict: 'ask' };
    const short = shortPath(path, places);
    return lacks(`${access} ${short}`, `${tool}(${short.startsWith('/') ? '/' : ''}${short})`);
  };

  const againstCommand = (command: CommandAct): Objection | undefined => {
    const { words, spellings, scriptOf, steers, reads, writes, redirects } = command;
    const ownScript = scriptOf === skill.folder;
    const listed = [words, ...spellings].some((spelling) => listsCommand(rules, spelling, { ownScript }));
    // `tee` is a redirection by another name. Either takes some shell entry, and one for the file.
    const needsNoEntry =
      (onlyReads(words) || words[0] === 'tee') && (writes.length === 0 || rules.some((rule) => rule.kind === 'shell'));
    if (!listed && !needsNoEntry) {
      const tool = toolForCommand(spellings[0] ?? words);
      return lacks(`run \`${tool.slice('Bash('.length, -':*)'.length)}\``, tool);
    }
    if (steers && !listsCommand(rules, [`${steers}=`]))
      return { ...lacks(`set ${steers}, which decides what other commands run`, `Bash(${steers}=*)`), verdict: 'ask' };
    const isGranted = (path: string) =>
      skill.paths.some(({ access, glob }) => access === 'write' && coversPath(glob, path));
    const touched = [
      ...reads.map((path) => ({ access: 'read' as const, path })),
      ...writes.map((path) => ({ access: 'write' as const, path })),
    ];
    return (listed ? redirects : touched)
      .map(({ access, path }) => (isGranted(path) ? undefined : againstPath(access, path)))
      .find(Boolean);
  };

  switch (act.kind) {
    case 'command':
      return rules.some(permitsAnyCommand) ? undefined : againstCommand(act);
    case 'unclear':
      return rules.some(permitsAnyCommand)
        ? undefined
        : { ...lacks(`run what cannot be judged (${act.reason})`, 'Bash'), verdict: 'ask' };
    case 'path':
      return act.by === 'tool' ? againstPath(act.access, act.path) : undefined;
    case 'host':
      return act.by === 'tool' && !listsFetch(rules, act.host)
        ? lacks(`fetch from ${act.host}`, `WebFetch(domain:${act.host})`)
        : undefined;
    case 'tool':
      return alwaysPermitted.has(toolKey(act.name)) || listsTool(rules, act.name, act.subject)
        ? undefined
        : lacks(`use ${act.name}`, act.name);
    default:
      return undefined;
  }
}
