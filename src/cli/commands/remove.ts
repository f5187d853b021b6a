import { usageError } from '../../error.ts';
import { list } from '../../install/commands/list.ts';
import { remove } from '../../install/commands/remove.ts';
import type { Context } from '../../settings/context.ts';
import { oneLine } from '../../text/printable.ts';
import { defineCommand } from '../command.ts';
import { consentOf } from '../consent.ts';
import { agent, discard, dryRun, global, json } from '../options.ts';
import { outcomesJson, outcomesView } from '../views/outcomes.ts';

export const command = defineCommand({
  usage: '[NAME...]',
  details: "A NAME is a skill, '*', or a source as the lock spells it, which stands for all that came from it.",
  options: {
    skill: { type: 'list', short: 's', value: 'NAME', help: 'More names' },
    agent: { ...agent, help: 'Remove from these agents only' },
    global,
    all: { type: 'switch', help: 'Every locked skill, with -y' },
    discard,
    dryRun,
    json,
  },
  async run({ context, args, flags, interactive }) {
    const named = [...args, ...flags.skill];
    if (flags.all && named.length > 0) throw usageError('--all takes no names');
    if (!flags.all && named.length === 0 && !interactive) throw usageError('`remove` needs a NAME, or --all');
    const skills = flags.all ? ['*'] : named.length > 0 ? named : await chooseInstalled(context, flags.global);
    const consent = await consentOf({ context, flags: { ...flags, yes: flags.yes || flags.all }, interactive });
    return remove(context, { ...consent, skills, agents: flags.agent, global: flags.global });
  },
  view: outcomesView,
  json: outcomesJson,
});

async function chooseInstalled(context: Context, global: boolean): Promise<string[]> {
  const locked = (await list(context, { global })).filter(
    ({ source, sourceType, status }) => (source !== null && sourceType !== 'account') || status === 'linked',
  );
  if (locked.length === 0) return [];
  const chosen = await (
    await import('../picker/pick.ts')
  ).pick('Choose skills to remove', locked, ({ name, source }) => ({
    label: oneLine(name),
    hint: oneLine(source ?? ''),
  }));
  return chosen.map(({ name }) => name);
}
