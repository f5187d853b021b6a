import { agentPrograms } from '../../agents/agents.ts';
import { usageError } from '../../error.ts';
import { promptForSkill, type UsePrompt } from '../../run/use/prompt.ts';
import { useWithAgent } from '../../run/use/with-agent.ts';
import { defineCommand } from '../command.ts';
import { consentOf, consentOptions } from '../consent.ts';

const { accept, force, grantNeeded, offline, json } = consentOptions;
const agents = [...agentPrograms.keys()];

export const command = defineCommand({
  usage: 'SOURCE[@SKILL]',
  details: 'The prompt goes to standard output and the review to standard error, so it can be piped into an agent.',
  options: {
    skill: { type: 'text', short: 's', value: 'NAME', help: 'The skill, where the source has several' },
    agent: {
      type: 'text',
      short: 'a',
      value: 'ID',
      choices: agents,
      help: `Start this agent with it: ${agents.join(', ')}`,
    },
    fullDepth: { type: 'switch', help: 'Also look outside the usual folders' },
    accept,
    force,
    grantNeeded,
    offline,
    json,
  },
  async run({ context, args, flags, interactive }): Promise<UsePrompt | number> {
    const { agent, skill, fullDepth } = flags;
    if (agent && flags.json) throw usageError('--json prints the prompt, so it cannot go with --agent');
    const consent = await consentOf({ context, flags, interactive }, 'use');
    const options = { ...consent, source: args[0]!, skill, fullDepth };
    if (!agent) return promptForSkill(context, options);

    // Once the agent runs, Ctrl-C is its own. However it is ended, this process stays to delete the skill's folder.
    const ending = new AbortController();
    const onStart = () => {
      process.on('SIGINT', () => {});
      for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => ending.abort());
    };
    return useWithAgent(context, { ...options, agent, onStart, signal: ending.signal });
  },
  view: (result) => (typeof result === 'number' ? undefined : result.prompt),
  exitCode: (result) => (typeof result === 'number' ? result : 0),
});
