import { basename, dirname } from 'node:path';
import type { ToolCall } from '../../agents/hook-events.ts';
import type { Act } from '../../grant/decision/act.ts';
import { isFollowed } from '../../grant/decision/active-skill.ts';
import { decisionOn, type Decision } from '../../grant/decision/decide.ts';
import { oneLine } from '../../text/printable.ts';
import { servedBy } from '../acts/served-skill.ts';
import type { ShellLine, Step } from '../acts/shell-line.ts';
import type { Activation } from '../skills/snapshot.ts';
import type { HookInvocation } from './invocation.ts';

export interface Activations {
  activations: Activation[];
  /** Their text is looked at, not followed. */
  merelyRead: boolean;
}

/** Searching a file, counting it, or printing its first or last few lines. */
const peek = /^([ef]?grep|rg|wc|diff|tail)\b|^head(?: -n? ?1?\d\b| [^-])/;
const globbedManifest = /[*?[].*skill\.md$/i;

/** The skills that a call invokes or reads, checked. */
export async function activationsBy(
  hook: HookInvocation,
  call: ToolCall,
  acts: Act[],
  line: ShellLine | undefined,
): Promise<Activations> {
  if (call.kind === 'skill') return { activations: await hook.checkNamed(call), merelyRead: false };
  if (call.kind === 'subagent' && call.definition)
    return { activations: await hook.check({ subagent: call.definition }), merelyRead: false };
  const served = servedBy(call)?.name;
  if (served) return { activations: await hook.check({ served }), merelyRead: false };

  const readers = line?.steps.filter(({ opened }) => opened.some(isManifest)) ?? [];
  const merelyRead = !hook.adapter.hook.loadsSkillsByReading || (readers.length > 0 && readers.every(isBrowsing));
  const read = call.kind === 'read' ? acts.flatMap((act) => (act.kind === 'path' ? act.path : [])) : [];
  const manifests = [...readers.flatMap(({ opened }) => opened), ...read].filter(isManifest);
  if (manifests.length === 0) return { activations: [], merelyRead };
  const present = hook.conversation.skillsIn(hook.event.turn, hook.event.subagent);
  const folders = manifests
    .map(dirname)
    .filter((folder) => !present.some((skill) => skill.folder === folder && (merelyRead || isFollowed(skill))));
  return { activations: folders.length > 0 ? await hook.check({ folders }) : [], merelyRead };
}

/** Someone may be reading a changed skill in order to edit it, so a mere read of one is only asked about. */
export function refusalAmong({ activations, merelyRead }: Activations, answered: Set<string>): Decision | undefined {
  const refused = activations.filter(({ refusal }) => refusal);
  if (refused.length > 0) {
    const reason = oneLine(refused.map(({ refusal }) => refusal).join(' '), 2000);
    const skills = refused.map(({ skill }) => skill.name);
    return { verdict: merelyRead ? 'ask' : 'deny', reason, skills, keys: [], remedies: [] };
  }
  return decisionOn(
    activations.flatMap(({ skill }) =>
      skill.unconfirmed && !merelyRead && !answered.has(skill.unconfirmed.key)
        ? { verdict: 'ask', ...skill.unconfirmed, remedy: 'current', skill: { ...skill, turn: 'loaded' } }
        : [],
    ),
  );
}

export function isManifest(path: string): boolean {
  return basename(path).toLowerCase() === 'skill.md';
}

/** Looking over skills, as in `head -5 .agents/skills/*\/SKILL.md`, is not starting them. */
function isBrowsing({ command }: Step): boolean {
  const words = command.words.map(({ value }) => value);
  return peek.test(words.join(' ')) || words.some((word) => globbedManifest.test(word));
}
