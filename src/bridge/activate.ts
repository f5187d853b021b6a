import type { ActivateRequest, Activation } from '../../mod/hooks/messages.ts';
import { activationText } from '../catalog/activation.ts';
import { bridgedCatalog } from '../catalog/bridged.ts';
import { SkillmoatError } from '../error.ts';
import { activationMessage, parseEvent } from '../guard/hook/event.ts';
import { handleEvent } from '../guard/hook/handle-event.ts';
import type { Context } from '../settings/context.ts';

/** The text that starts a bridged skill, or why it may not start. */
export async function activateBridged(context: Context, request: ActivateRequest): Promise<Activation> {
  const { name, args, by, options, sessionId } = request;
  const skill = (await bridgedCatalog(context, options)).skills.find((each) => each.name === name);
  if (!skill) return { refusal: `The skill ${name} is no longer available.` };
  if (by === 'model' && !skill.modelInvocable)
    return { refusal: `Only the user can start ${name}, by typing /${name}.` };
  if (by === 'user' && !skill.userInvocable)
    return { refusal: `Only Claude can start ${name}. Ask it to use that skill.` };

  try {
    const text = activationText(skill, args);
    // No hook sees a bridged activation, so the guard is told here. It checks the skill's files even when it is off.
    const message = { hook_event_name: activationMessage, session_id: sessionId, folder: skill.path };
    const reply = await handleEvent(context, 'claude-code', parseEvent(JSON.stringify(message)));
    return reply?.ok === true ? { text } : { refusal: String(reply?.reason) };
  } catch (error) {
    if (error instanceof SkillmoatError) return { refusal: [error.message, error.hint].filter(Boolean).join('; ') };
    throw error;
  }
}
