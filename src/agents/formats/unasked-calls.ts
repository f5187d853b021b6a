import { parseToolRules } from '../../grant/tools/tool-rule.ts';
import type { HeadlessTask } from '../headless.ts';

/** What a run's agent may do with nobody to ask, besides reading and loading skills. The guard judges each call too. */
export interface UnaskedCalls {
  everything: boolean;
  edits: boolean;
  fetches: boolean;
  /** The words that a command may start with. An empty text stands for any command. */
  commands: string[];
  /** By server and tool, either of which may hold `*`. */
  mcpTools: [server: string, tool: string][];
}

/** A redirection can make any of these write, so they go with the right to edit. */
const lookingAround = 'ls,cat,head,tail,wc,grep,pwd,echo,git status,git diff,git log,git show'.split(',');
/** They do no more than the editing tools. */
const makingFiles = ['mkdir', 'touch', 'cp'];
const fromWildcard = /\s*:?\*.*/s;
const mcpTool = /^mcp__(.+?)(?:__(.+))?$/;

/** A run's permission mode, for an agent that has rules for calls and no sandbox of its own. */
export function unaskedCalls({
  permissionMode,
  declaredTools,
  permittedCommands,
}: Pick<HeadlessTask, 'permissionMode' | 'declaredTools' | 'permittedCommands'>): UnaskedCalls {
  const rules = parseToolRules(declaredTools);
  const everything = permissionMode === 'auto' || permissionMode === 'bypassPermissions';
  const declares = (wanted: string) => rules.some(({ kind }) => kind === wanted || kind === 'any');
  const declaredCommands = rules.flatMap((rule) =>
    rule.kind === 'shell' ? (rule.pattern ?? '').replace(fromWildcard, '') : rule.kind === 'any' ? '' : [],
  );
  return {
    everything,
    edits: permissionMode === 'acceptEdits' || declares('write'),
    fetches: declares('fetch'),
    commands: [
      ...(permissionMode === 'acceptEdits' ? [...lookingAround, ...makingFiles] : []),
      ...declaredCommands,
      ...permittedCommands,
    ],
    mcpTools: rules.flatMap((rule) => {
      const [, server, tool = '*'] = (rule.kind === 'named' && mcpTool.exec(rule.name)) || [];
      return server ? [[server, tool]] : [];
    }),
  };
}
