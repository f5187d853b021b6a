import type { ActivateRequest, Activated, Activation } from '../../mod/hooks/messages.ts';
import { claudeCode } from '../agents/claude-code/adapter.ts';
import { activationText } from '../catalog/activation.ts';
import { bridgedCatalog, hooksWithoutEffect } from '../catalog/bridged.ts';
import { SkillmoatError } from '../error.ts';
import { activateFolder } from '../guard/hook/turns.ts';
import type { Context } from '../settings/context.ts';
import { oneLine } from '../text/printable.ts';
import { stringOf } from '../text/record.ts';

/** The text that starts a bridged skill, or why it may not start. */
export async function activateBridged(context: Context, request: ActivateRequest): Promise<Activation> {
  const { name, args, by, options, sessionId, inSubagent } = request;
  const skill = (await bridgedCatalog(context, options)).skills.find((each) => each.name === name);
  if (!skill) return { refusal: `The skill ${name} is no longer available.` };
  if (by === 'model' && !skill.modelInvocable)
    return { refusal: `Only the user can start ${name}, by typing /${name}.` };
  if (by === 'user' && !skill.userInvocable)
    return { refusal: `Only Claude can start ${name}. Ask it to use that skill.` };
  const hooks = hooksWithoutEffect(skill.manifest);
  const toHaveHooks = 'To use them, add it with `--agent claude-code`, or link it into .claude/skills.';
  if (hooks?.gating) return { refusal: `The skill ${name} does not start: ${hooks.reason}. ${toHaveHooks}` };

  try {
    const text = activationText(skill, args);
    const { fields } = skill.manifest;
    if (fields.context === 'fork' && !inSubagent) return delegation(name, stringOf(fields.agent) || 'general-purpose');
    // No hook sees a bridged activation, so the guard is told here. It checks the skill's files even when it is off.
    const refusal = await activateFolder(context, claudeCode, sessionId ?? '', skill.path, {
      byModel: by === 'model',
      args,
    });
    if (refusal) return { refusal };
    const model = fields.model === 'inherit' ? undefined : stringOf(fields.model);
    return { text, model, notice: hooks && oneLine(`The skill ${name} starts, but ${hooks.reason}. ${toHaveHooks}`) };
  } catch (error) {
    if (error instanceof SkillmoatError) return { refusal: [error.message, error.hint].filter(Boolean).join('; ') };
    throw error;
  }
}

/** The model starts the subagent itself, so that every permission rule and hook sees the call. */
function delegation(name: string, agent: string): Activated {
  // Nothing of the skill has been checked yet, so no more than one word of it may reach the model.
  const subagent = { type: agent.replace(/[^\w:.-]/g, '').slice(0, 64), prompt: `<run-skill>${name}</run-skill>` };
  const call = `subagent_type "${subagent.type}" and exactly this prompt: ${subagent.prompt}`;
  return {
    text: `The skill ${name} runs in a subagent, which is given its instructions and arguments. Call the Agent tool now, with ${call}\nThen pass its answer on.`,
    subagent,
  };
}
