import { listsCommand } from '../tools/lists-command.ts';
import { listsPath } from '../tools/permits-path.ts';
import { listsFetch, listsTool } from '../tools/permits-tool.ts';
import { parseToolRules, permitsAnyCommand } from '../tools/tool-rule.ts';
import type { Act } from './act.ts';
import type { ActiveSkill } from './active-skill.ts';
import type { Objection } from './objection.ts';
import type { Situation } from './situation.ts';

/** In `allowed-tools` one of these stands for its whole family. A skill that rules out `Write` may still mean to `Edit`. */
const fileTool = /^(Read|Glob|Grep|LS|NotebookRead|Write|Edit|MultiEdit|NotebookEdit)(?=\(|$)/;

/** What the skill's own `disallowed-tools` has against an act. No grant lifts it. */
export function againstDenyList(act: Act, skill: ActiveSkill, { toolNames, places }: Situation): Objection | undefined {
  const isAboutTool = (name?: string) => !name || toolNames.includes(name);
  const entry = skill.disallowed?.find(
    (each) => isAboutTool(fileTool.exec(each)?.[0]) && rulesOut(each, act, { ...places, skill: skill.folder }),
  );
  return entry ? { verdict: 'deny', reason: `rules this out itself: ${entry} is in its disallowed-tools` } : undefined;
}

function rulesOut(entry: string, act: Act, anchors: Parameters<typeof listsPath>[3]): boolean {
  const rules = parseToolRules([entry]);
  switch (act.kind) {
    case 'command':
      // Some agents read files with their shell, so ruling out the shell leaves reading.
      if (rules.some(permitsAnyCommand)) return !act.onlyReads || act.writes.length > 0;
      return [act.words, ...act.spellings].some((words) =>
        listsCommand(rules, words, { ownScript: act.scriptOf === anchors.skill }),
      );
    case 'unclear':
      return rules.some(permitsAnyCommand);
    case 'path': {
      const ofAccess = rules.filter(({ kind }) => kind === act.access);
      return act.by === 'tool' && listsPath(ofAccess, act.access, act.path, anchors);
    }
    case 'host':
      return act.by === 'tool' && listsFetch(rules, act.host);
    case 'tool':
      return listsTool(rules, act.name, act.argument);
    default:
      return false;
  }
}
