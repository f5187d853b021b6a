import { activate, startSubagent } from './activate.ts';
import type { On } from './engine.ts';
import type { BridgeOptions } from './messages.ts';
import { lookUp, named, news, noSkills, refresh, textForModel, watch, type Session } from './session.ts';

export function register(on: On, options: BridgeOptions): void {
  const session: Session = {
    options,
    cwd: '',
    interactive: false,
    listing: Promise.resolve(noSkills),
    prompts: 0,
    commands: new Map(),
    rewrote: false,
    models: new Map(),
    forks: new Map(),
  };

  on('session.start', ($, event, next) => {
    session.cwd = event.cwd;
    session.interactive = event.isInteractive;
    // Not awaited, so the skills are read while Claude Code goes on starting.
    const first = refresh($, session);
    if (event.isInteractive && options.registerCommands) void first.then(({ roots }) => watch($, session, roots));
    return next(event);
  });

  on('prompt.context', async ($, event, next) => {
    const answer = await next(event);
    if (!options.injectCatalog) return answer;
    const listing = await session.listing;
    const text = await textForModel($, session, listing);
    return text ? { ...answer, blocks: [...answer.blocks, { name: 'moreSkills', text }] } : answer;
  });

  // A headless run ends before a command's deferred prompt can start, so there the typed line itself is rewritten.
  on('prompt.submit', async ($, event, next) => {
    session.rewrote = false;
    const context = [...(event.context ?? []), ...(await news($, session))];
    const [, word, args = ''] = /^\/(\S+)\s*(.*)$/s.exec(event.text) ?? [];
    const skill = word && !event.command && options.registerCommands && (await lookUp($, session, word));
    if (!skill) return next({ ...event, context });
    const activation = await activate($, session, skill, { args, by: 'user' });
    if (activation.refusal !== undefined) return { drop: activation.refusal };
    session.rewrote = true;
    return next({ ...event, text: activation.text, context });
  });

  on('prompt.attachment', { type: 'unknown_command_fallback' }, ($, event, next) =>
    session.rewrote ? { text: null } : next(event),
  );

  on('command.run', async ($, event, next) => {
    const skill = options.registerCommands && named(await session.listing, event.command);
    if (!skill || !(skill.takesOver || session.commands.get(event.command))) return next(event);
    const activation = await activate($, session, skill, { args: event.args, by: 'user' });
    if (activation.refusal !== undefined) return { text: activation.refusal, exitCode: 3 };
    if (!session.interactive || skill.takesOver) {
      session.replacement = activation.text;
      return next(event);
    }
    const text = `Use the ${skill.name} skill${event.args ? `: ${event.args}` : '.'}`;
    await $.prompt.submit({ text, asUser: true, consent: `Typed /${skill.name}` });
    return { context: [activation.text] };
  });

  on('skill.prompt', (_$, event, next) => {
    const text = session.replacement;
    session.replacement = undefined;
    return text === undefined ? next(event) : { text };
  });

  on('tool.call', { tool: 'Skill' }, async ($, event, next) => {
    if (!options.interceptSkillTool) return next(event);
    const word = event.skill.trim().replace(/^\//, '');
    const isNative = !session.commands.get(word) && (await $.command.list()).some(({ name }) => name === word);
    const skill = isNative ? named(await session.listing, word) : await lookUp($, session, word);
    if (!skill || (isNative && !skill.takesOver)) return next(event);
    const activation = await activate($, session, skill, { args: event.args ?? '', by: 'model' }, event.agentId);
    if (activation.refusal !== undefined) return { deny: activation.refusal };
    return { result: { success: true, commandName: skill.name }, context: [activation.text] };
  });

  on('agent.spawn', async ($, event, next) => {
    const started = await startSubagent($, session, event);
    if (!started) return next(event);
    if (started.refusal !== undefined) return { deny: started.refusal };
    return next({ ...event, prompt: started.text, model: started.model ?? event.model, background: false });
  });

  on('turn.step', async function* (_$, event, next) {
    const model = session.models.get(event.agentId);
    return yield* next(model ? { ...event, model } : event);
  });

  on('turn.complete', (_$, event, next) => {
    session.models.delete(event.agentId);
    return next(event);
  });
}
