import { shellWord } from '../../src/text/wording.ts';

/** A shell line, or one call of another tool. */
export type Call =
  | string
  | {
      read?: string;
      write?: string;
      content?: string;
      edit?: string;
      search?: string;
      path?: string;
      fetch?: string;
      subagent?: string;
    };

type ToolEvent = [tool: string, input: object];

/** How each agent types a skill's name, loads a skill by itself, and makes each kind of call. */
export const eventShapes = {
  'claude-code': {
    typed: (name) => `/${name}`,
    load: (name): ToolEvent => ['Skill', { skill: name }],
    event(call: Call): ToolEvent {
      if (typeof call === 'string') return ['Bash', { command: call }];
      if (call.read) return ['Read', { file_path: call.read }];
      if (call.write) return ['Write', { file_path: call.write, content: call.content ?? '' }];
      if (call.edit) return ['Edit', { file_path: call.edit, old_string: 'a', new_string: call.content ?? 'b' }];
      if (call.search) return ['Grep', { pattern: call.search, path: call.path }];
      if (call.fetch) return ['WebFetch', { url: call.fetch, prompt: 'Summarise it' }];
      if (call.subagent) return ['Agent', { prompt: call.subagent, subagent_type: 'general-purpose' }];
      throw new Error(`${JSON.stringify(call)} is no call`);
    },
  },
  codex: {
    typed: (name) => `$${name}`,
    load: (name): ToolEvent => ['Bash', { command: `cat .agents/skills/${name}/SKILL.md` }],
    event(call: Call): ToolEvent {
      const shell = (...words: string[]): ToolEvent => ['Bash', { command: words.map(shellWord).join(' ') }];
      const patch = (header, text): ToolEvent => [
        'apply_patch',
        { command: `*** Begin Patch\n*** ${header}\n${text.replace(/^/gm, '+')}\n*** End Patch` },
      ];
      if (typeof call === 'string') return ['Bash', { command: call }];
      if (call.read) return shell('sed', '-n', '1,240p', call.read);
      if (call.write) return patch(`Add File: ${call.write}`, call.content ?? '');
      if (call.edit) return patch(`Update File: ${call.edit}\n@@`, call.content ?? 'b');
      if (call.search) return shell('rg', '-n', '-e', call.search, call.path ?? '.');
      if (call.fetch) return shell('curl', '-sL', call.fetch);
      if (call.subagent) return ['spawn_agent', { message: call.subagent }];
      throw new Error(`${JSON.stringify(call)} is no call`);
    },
  },
};
