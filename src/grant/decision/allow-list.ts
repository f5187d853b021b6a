import { printsPlainPage } from '../../programs/plain-pages.ts';
import { baseName, programName } from '../../programs/shell/word.ts';
import { listsCommand, toolForCommand } from '../tools/lists-command.ts';
import { coversPath, listsPath } from '../tools/permits-path.ts';
import { listsFetch, listsTool } from '../tools/permits-tool.ts';
import { parseToolRules, permitsAnyCommand, toolKey, type ToolRule } from '../tools/tool-rule.ts';
import type { Act, CommandAct, Places } from './act.ts';
import type { ActiveSkill } from './active-skill.ts';
import { answerKey, askFirst, type Objection } from './objection.ts';
import { isBelow, isScratch } from './paths.ts';
import type { Situation } from './situation.ts';

/** Talking to the user, keeping notes, waiting for work that was permitted, and activating a skill, which widens nothing. */
const alwaysPermitted = `AskUserQuestion request_user_input message_user SendUserMessage ReportFindings StructuredOutput
  Skill ToolSearch TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet TaskOutput TaskStop BashOutput KillShell
  EnterPlanMode ExitPlanMode update_plan get_goal ListAgents list_agent_models wait_agent close_agent`;

/** These do no more than the editing tools would, so they need only what those need. */
const fileCommand = /^(mkdir|cp|mv|rm|rmdir)$/;

/** Whether the skill's `allowed-tools` is an allow-list in this turn. */
export function listHolds({ grant, turn, strict }: ActiveSkill): boolean {
  return grant.tools !== undefined && (turn === 'own' || (turn === 'loaded' && strict === true));
}

/** What the skill's `allowed-tools` has against an act. Each tool or program outside it asks once. Reading needs no entry. */
export function againstList(act: Act, skill: ActiveSkill, situation: Situation): Objection | undefined {
  const { places } = situation;
  const rules = parseToolRules(skill.grant.tools ?? []);
  const hasShell = rules.some(permitsAnyCommand);
  switch (act.kind) {
    case 'command':
      return hasShell ? undefined : againstCommand(act, skill, rules, situation);
    case 'path':
      return act.by === 'tool' && act.access === 'write' ? againstWrite(act.path, skill, rules, places) : undefined;
    case 'host':
      return act.by === 'tool' && !listsFetch(rules, act.host) ? unlisted('fetch a web page', 'WebFetch') : undefined;
    case 'tool': {
      const isFree = alwaysPermitted.split(/\s+/).some((name) => toolKey(name) === toolKey(act.name));
      return isFree || listsTool(rules, act.name, act.argument) ? undefined : unlisted(`use ${act.name}`, act.name);
    }
    case 'unclear':
      return hasShell ? undefined : unlisted('run a program chosen at run time', 'Bash');
    default:
      return undefined;
  }
}

function unlisted(what: string, entry: string): Objection {
  return askFirst(`would ${what}, which is not in its allowed-tools`, 'tool', entry);
}

function againstCommand(
  { words, needsNoEntry, editsInPlace, spellings, synonyms, scriptOf, steers, writes, redirects }: CommandAct,
  skill: ActiveSkill,
  rules: ToolRule[],
  { places, skills }: Situation,
): Objection | undefined {
  // Its own scripts were part of its review, as were those of a skill that the user named beside it.
  const reviewed = [skill, ...skills.filter(({ turn, chosen }) => turn === 'own' && chosen && !skill.strict)];
  const isReviewedScript = rules.length > 0 && reviewed.some(({ folder }) => folder === scriptOf);
  const listed =
    isReviewedScript || [words, ...spellings, ...synonyms].some((spelling) => listsCommand(rules, spelling));
  const mayWrite = (path: string) => !againstWrite(path, skill, rules, places);
  const standsForTool =
    ((fileCommand.test(programName(words[0] ?? '')) || editsInPlace) && writes.length > 0 && writes.every(mayWrite)) ||
    (printsPlainPage(words) && rules.some(({ kind }) => kind === 'fetch'));
  if (!listed && !standsForTool && !needsNoEntry) {
    const entry = toolForCommand(spellings[0] ?? words);
    const key = answerKey(skill, { kind: 'command', value: baseName(words[0] ?? '') });
    return { ...unlisted(`run \`${entry.slice('Bash('.length, -':*)'.length)}\``, entry), key };
  }
  if (steers && !listsCommand(rules, [`${steers}=`]))
    return askFirst(`would set ${steers}, which decides what other commands run`, 'tool', `Bash(${steers}=*)`);
  return (listed ? redirects : writes).map((path) => againstWrite(path, skill, rules, places)).find(Boolean);
}

function againstWrite(path: string, skill: ActiveSkill, rules: ToolRule[], places: Places): Objection | undefined {
  const isFree =
    places.notes.some((folder) => isBelow(folder, path)) ||
    (rules.length > 0 && isScratch(path, places)) ||
    skill.paths.some(({ access, glob }) => access === 'write' && coversPath(glob, path));
  if (isFree || listsPath(rules, 'write', path, { ...places, skill: skill.folder })) return undefined;
  return unlisted(rules.some(({ kind }) => kind === 'write') ? 'change other files' : 'change files', 'Write');
}
