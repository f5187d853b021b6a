// Skillmoat's guard. `skillmoat guard on` writes this file, and `skillmoat guard off` removes it.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync, writeSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const { launcher, remedy } = JSON.parse('SETTINGS');

const longestWaitMs = 120_000;
const noticeMs = 30_000;
const frontmatter = /^\uFEFF?---[^]*?\n---.*\n?/;
const loadCommand = /!`([^`]+)`/g;
/** A load-time command that OpenCode does not know for one. */
const heldCommand = /!\u2060`([^`]+)`/g;
/** The last line of a question, which is worded for the model. */
const offerOfCode = /\nTell the user\..* (yes-\w+) .*$/;
const forkTitle = / \(fork #\d+\)$/;
/** Where this plugin is registered twice, the one that loads last decides, by project folder. */
const deciders = (globalThis[Symbol.for('skillmoat.guards')] ??= new Map());

export const SkillmoatGuard = async ({ client, directory }) => {
  const run = JSON.parse(process.env.SKILLMOAT_OPENCODE_RUN || 'null');
  const sessions = new Map();
  const subagents = new Set();
  /** The skill that wins each name. `rivalled` ones share it, and OpenCode would pick among those at random. */
  const skills = new Map();
  let settings = {};
  let failure;
  let commandNames = new Set();

  const start = (program, args, input = '', options = {}) =>
    new Promise((resolve) => {
      const all = { cwd: directory, timeout: longestWaitMs, maxBuffer: 2 ** 28, windowsHide: true, ...options };
      execFile(program, args, all, (error, stdout, stderr) => resolve({ error, stdout, stderr }))
        .stdin?.on('error', () => {})
        .end(input);
    });

  /** Starts one of Skillmoat's launchers. It throws if that gives no answer, so a broken guard refuses. */
  async function ask(program, args, input) {
    const isBatch = program.endsWith('.cmd');
    const { error, stdout, stderr } = await start(isBatch ? `"${program}"` : program, args, input, { shell: isBatch });
    if (error)
      throw new Error(stderr?.trim() || (error.killed ? "Skillmoat's guard took too long, so it refuses." : remedy));
    return JSON.parse(stdout.trim() || '{}');
  }

  /** Throws what the guard has against an event. */
  async function tell({ id, parent, turn }, name, fields) {
    if (failure) throw failure;
    const origin = { hook_event_name: name, session_id: id, parent_session_id: parent, turn_id: turn, cwd: directory };
    const { deny } = await ask(launcher, ['opencode'], JSON.stringify({ ...origin, ...fields }));
    if (!deny) return;
    // Its screen shows a call that was stopped, and not why. The model may not pass that on, nor the code for a yes.
    const message = deny.replace(offerOfCode, '\nTo say yes, send just:\n$1');
    if (!run) client.tui.showToast({ body: { message, variant: 'warning', duration: noticeMs } }).catch(() => {});
    throw new Error(deny);
  }

  /** A session that was started elsewhere or earlier is first met here, so nothing depends on having seen it begin. */
  function sessionOf(id) {
    const meet = async () => {
      const { data: info } = await client.session.get({ path: { id }, throwOnError: true });
      if (info.parentID) {
        subagents.add(id);
        await sessionOf(info.parentID);
      }
      const session = { id, parent: info.parentID };
      // Only its title ties a fork to the conversation that it copies.
      const base = info.title.replace(forkTitle, '');
      const kin = base === info.title ? [] : (await client.session.list({ throwOnError: true })).data;
      const parents = kin.filter(({ title }) => title.replace(forkTitle, '') === base).map((each) => each.id);
      await tell(session, info.parentID ? 'SubagentStart' : 'SessionStart', { parents });
      return session;
    };
    if (!sessions.has(id))
      sessions.set(
        id,
        meet().catch((error) => (sessions.delete(id), Promise.reject(error))),
      );
    return sessions.get(id);
  }

  async function readSkills() {
    const program = launcher.replace(/-hook(?=(\.cmd)?$)/, '');
    const catalog = await ask(program, ['catalog', '--agent', 'opencode', '--json']);
    const known = [...catalog.skills, ...catalog.excluded.filter(({ status }) => status !== 'rejected')];
    for (const { name, path, description } of [...(run?.skills ?? []), ...known]) {
      if (skills.has(name)) skills.get(name).rivalled = true;
      else skills.set(name, { folder: path, description });
    }
  }

  function textOf({ folder }) {
    const body = readFileSync(`${folder}/SKILL.md`, 'utf8').replace(frontmatter, '');
    return `${body.trim()}\n\nBase directory for this skill: ${folder}\nRelative paths in this skill are relative to it.`;
  }

  /** OpenCode runs a skill's load-time commands on `/name` before any hook. A command of that name takes its place. */
  function holdSkillCommands(config) {
    config.command ??= {};
    commandNames = new Set(['init', 'review', ...Object.keys(config.command)]);
    for (const [name, skill] of skills) {
      const text = commandNames.has(name) ? undefined : textOf(skill);
      if (text && (skill.rivalled || text.includes('!`')))
        config.command[name] = { description: skill.description, template: text.replace(loadCommand, '!\u2060`$1`') };
    }
  }

  /** A run's agent has no tools until this gives it some, so it can do nothing if the plugin does not load. */
  function permitRun(config) {
    delete config.agent[run.agent].permission;
    const denials = (rules) =>
      Object.entries(rules ?? {}).flatMap(([key, rule]) => {
        const denied = typeof rule === 'string' ? rule : Object.fromEntries(denials(rule));
        return denied === 'deny' || (typeof rule !== 'string' && Object.keys(denied).length > 0) ? [[key, denied]] : [];
      });
    for (const holder of [config, ...Object.values(config.agent).filter(({ permission }) => permission)]) {
      // The last rule that matches counts, so what the settings deny stays denied.
      const permission = structuredClone(run.permission);
      for (const [key, denied] of denials(holder.permission).filter(([key]) => key !== '*')) {
        const ours = typeof permission[key] === 'string' ? { '*': permission[key] } : permission[key];
        permission[key] = typeof denied === 'string' ? denied : { ...ours, ...denied };
      }
      holder.permission = permission;
    }
  }

  const hooks = {
    async config(config) {
      settings = config;
      try {
        await readSkills();
        holdSkillCommands(config);
        if (run) permitRun(config);
      } catch (error) {
        // OpenCode goes on whatever this throws, so no load-time command may find a shell.
        config.shell = '/usr/bin/false';
        failure = error;
      }
    },

    async 'command.execute.before'({ command, sessionID, arguments: args }, { parts }) {
      const session = await sessionOf(sessionID);
      session.turn = randomUUID();
      if (!commandNames.has(command))
        await tell(session, 'TypedSkill', { name: command, folder: skills.get(command)?.folder });
      for (const part of parts.filter(({ type }) => type === 'text')) {
        const outputs = [];
        for (const [, line] of part.text.matchAll(heldCommand)) {
          await tell(session, 'LoadCommand', { tool_name: 'bash', tool_input: { command: line } });
          outputs.push((await start(line, [], '', { shell: settings.shell || process.env.SHELL || true })).stdout);
        }
        part.text = part.text.replace(heldCommand, () => outputs.shift());
      }
      // The message that follows holds the command's text, which the user did not type.
      session.typed = `/${command} ${args}`;
    },

    async 'chat.message'({ sessionID }, { parts }) {
      const session = await sessionOf(sessionID);
      const { typed } = session;
      session.typed = undefined;
      if (typed === undefined) session.turn = randomUUID();
      const own = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic).map(({ text }) => text);
      const files = parts.filter(({ type, url }) => type === 'file' && url.startsWith('file:'));
      await tell(session, 'Prompt', {
        prompt: typed ?? own.join('\n'),
        synthetic: parts.every(({ synthetic }) => synthetic),
        attached: files.map(({ url }) => fileURLToPath(url)),
      });
    },

    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      await tell(await sessionOf(sessionID), 'ToolCall', {
        tool_name: tool,
        tool_input: args,
        tool_use_id: callID,
        servers: Object.keys(settings.mcp ?? {}),
        folder: tool === 'skill' ? skills.get(args.name)?.folder : undefined,
      });
    },

    /** The model must get the skill that the guard checked. */
    async 'tool.execute.after'({ tool }, result) {
      const { name, dir } = tool === 'skill' ? result.metadata : {};
      const skill = skills.get(name);
      if (skill?.rivalled && skill.folder !== dir)
        result.output = `<skill_content name="${name}">\n${textOf(skill)}\n</skill_content>`;
    },

    /** A run's output names no model, and leaves out what subagents do and spend. */
    async event({ event: { type, properties } }) {
      if (!run) return;
      const print = (line) => writeSync(1, `${JSON.stringify(line)}\n`);
      const { info, part } = properties;
      if (part?.type === 'tool' && ['completed', 'error'].includes(part.state.status) && subagents.has(part.sessionID))
        print({ type: 'tool_use', part: { ...part, state: { input: part.state.input, error: part.state.error } } });
      if (type !== 'message.updated' || !info.tokens) return;
      const { id, sessionID, providerID, modelID, tokens, cost } = info;
      const model = `${providerID}/${modelID}`;
      print({ type: 'skillmoat_reply', id, sessionID, model, tokens, cost });
    },
  };

  deciders.set(directory, hooks);
  const unlessRelieved = ([name, hook]) => [
    name,
    (...args) => (deciders.get(directory) === hooks ? hook(...args) : Promise.resolve()),
  ];
  return Object.fromEntries(Object.entries(hooks).map(unlessRelieved));
};
