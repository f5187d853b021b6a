import type { Engine } from './engine.ts';
import type { ActivateRequest, Activation, BridgedSkill } from './messages.ts';
import { ask } from './program.ts';
import type { Session } from './session.ts';

type Invocation = Pick<ActivateRequest, 'args' | 'by' | 'inSubagent'>;

/** Starts a skill in the main conversation or in that of `agentId`, or leaves a forked one waiting for its subagent. */
export async function activate(
  $: Engine,
  session: Session,
  skill: BridgedSkill,
  invocation: Invocation,
  agentId?: string,
): Promise<Activation> {
  const activation = await check($, session, skill, invocation);
  if (activation.refusal !== undefined) return activation;
  const { model, subagent } = activation;
  if (subagent) session.forks.set(subagent.prompt, { ...invocation, skill, type: subagent.type });
  if (model) session.models.set(agentId, model);
  return activation;
}

/** The start of the forked skill that a subagent is for, if it is for one. */
export async function startSubagent(
  $: Engine,
  session: Session,
  { prompt, subagentType }: { prompt: string; subagentType: string },
): Promise<Activation | undefined> {
  const waiting = [...session.forks].find(([key]) => prompt.includes(key));
  if (!waiting) return undefined;
  const [key, { skill, type, ...invocation }] = waiting;
  // The type decides which tools the skill gets.
  if (subagentType.toLowerCase() !== type.toLowerCase())
    return { refusal: `The skill ${skill.name} runs only with subagent_type "${type}".` };
  session.forks.delete(key);
  return check($, session, skill, { ...invocation, inSubagent: true });
}

/** Any failure is a refusal: a skill that could not be checked does not start. */
async function check(
  $: Engine,
  { options }: Session,
  skill: BridgedSkill,
  invocation: Invocation,
): Promise<Activation> {
  try {
    for (const name of [skill.name, ...skill.aliases]) {
      const { decision, rule } = await $.tool.check({ tool: 'Skill', input: { skill: name, args: invocation.args } });
      if (decision === 'deny' && rule && (invocation.by === 'model' || rule !== 'Skill'))
        return { refusal: `The permission rule ${rule} denies the skill ${skill.name}.` };
    }
    const request = { ...invocation, options, name: skill.name, sessionId: await $.session.id() };
    const activation = await ask<Activation>($, { type: 'activate', ...request });
    if (activation.refusal === undefined && activation.notice) $.ui.log(activation.notice);
    return activation;
  } catch (error) {
    return { refusal: `The skill ${skill.name} could not be checked: ${String(error)}. Run \`skillmoat doctor\`.` };
  }
}
