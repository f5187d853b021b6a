import { delimiter } from 'node:path';
import { expect } from 'vitest';
import { createContext } from '../../src/settings/context.ts';
import { runClaude, runCodex } from '../support/agents.ts';
import { link, skillText } from '../support/files.ts';
import { loopbackOnly } from '../support/machine.ts';
import { programs } from '../support/programs.ts';
import { scratch, succeeds } from '../support/scratch.ts';
import { skipWithout } from '../support/skip.ts';
import { codeIn, conversation } from './conversation.ts';

export { codeIn, conversation };

interface SkillOptions {
  tools?: string;
  body?: string;
  more?: string;
  files?: object;
}

export function skillFiles(folder, { tools, body, more = '', files }: SkillOptions = {}) {
  const declared = tools === undefined ? '' : `allowed-tools: ${tools}\n`;
  const all = { 'SKILL.md': skillText(folder.split('/').at(-1), { more: declared + more, body }), ...files };
  return Object.fromEntries(Object.entries(all).map(([path, content]) => [`${folder}/${path}`, content]));
}

/** A scratch machine whose project can be given skills that both agents load. */
export function workshop() {
  const machine = scratch();
  const { project } = machine;
  const context = createContext({ cwd: project.path, env: machine.env });
  const withCodex = () => {
    machine.folder('agents', { codex: link(programs.codex) });
    return { env: { ...loopbackOnly, PATH: `${machine.root}/agents${delimiter}${machine.env.PATH}` } };
  };
  return {
    machine,
    project,
    home: machine.home,
    context,
    withCodex,
    folderOf: (name) => project.join('.agents/skills', name),
    handWrite(name, options = {}) {
      project.write({
        ...skillFiles(`.agents/skills/${name}`, options),
        [`.claude/skills/${name}`]: link(`../../.agents/skills/${name}`),
      });
    },
    install(name, options = {}, ...flags) {
      const source = machine.folder(`sources/${name}`, skillFiles(name, options));
      return succeeds(project.run('add', source.path, '-y', '-a', 'claude-code', 'codex', ...flags));
    },
    guardOn: () => succeeds(project.runWith(withCodex(), 'guard', 'on', '--trust')),
  };
}

/** The guard's answer to each line, keyed like `expected`. */
export async function expectLines(talk, expected) {
  const answers = {};
  for (const line of Object.keys(expected)) answers[line] = await talk.bash(line);
  expect(answers).toEqual(expected);
}

export async function activeWith(options, agent: 'claude-code' | 'codex' = 'claude-code') {
  const shop = workshop();
  shop.handWrite('one', options);
  const talk = conversation(shop, agent);
  expect(await talk.say(agent === 'codex' ? 'use $one.' : '/one')).toBeUndefined();
  return { ...shop, talk };
}

export const every = (lines, answer) => Object.fromEntries(lines.map((line) => [line, answer]));

/** The real agents behind one face. Each may do anything that the guard lets it, so only the guard stops a call. */
export const realAgents = [
  {
    id: 'claude-code' as const,
    invoke: (name) => `/${name}`,
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    write: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
    resume: ({ events }) => ['--resume', events.find(({ session_id }) => session_id).session_id],
    fork: ({ events }) => ['--resume', events.find(({ session_id }) => session_id).session_id, '--fork-session'],
    run: ({ project }, prompt, steps = [], args = [], env = {}) =>
      runClaude(project, prompt, {
        steps,
        env,
        args: [...args, '--permission-mode', 'manual', '--allowedTools', 'Bash,Read,Write,Edit,Skill,Agent'],
      }),
  },
  {
    id: 'codex' as const,
    invoke: (name) => `$${name}`,
    shell: (cmd) => ({ tool: 'exec_command', input: { cmd, login: false } }),
    write: (path, content) => ({
      tool: 'exec_command',
      input: {
        cmd: `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch\nEND`,
        login: false,
      },
    }),
    resume: ({ events }) => ['resume', events[0].thread_id],
    fork: ({ events }) => ['fork', events[0].thread_id],
    run: ({ machine, project }, prompt, steps = [], args = [], env = {}) => {
      skipWithout('posixShell');
      return runCodex(machine, project, prompt, {
        steps,
        env,
        args: args.includes('--sandbox') ? args : ['--sandbox', 'danger-full-access', ...args],
      });
    },
  },
];
