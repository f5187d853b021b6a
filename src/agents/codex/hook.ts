import { asText } from '../../text/record.ts';
import { readApplyPatch } from '../formats/apply-patch.ts';
import {
  answerHookJson,
  readFileCall,
  readHookJson,
  readSessionStart,
  readShellCall,
  readToolCall,
  type EventReaders,
  type ToolReaders,
} from '../formats/hook-json.ts';
import type { EventDetails, HookDialect } from '../hook-events.ts';

const tools: ToolReaders = {
  Bash: readShellCall,
  apply_patch: ({ command }) => readApplyPatch(asText(command)),
  view_image: readFileCall,
};

const events: EventReaders = {
  SessionStart: readSessionStart,
  UserPromptSubmit: ({ prompt }) => readPrompt(asText(prompt)),
  // A subagent has a turn of its own, and nothing names its parent's.
  SubagentStart: () => ({ type: 'subagent-start' }),
  PreToolUse: (input) => ({ type: 'tool-call', call: readToolCall(input, tools) }),
};

export const codexHook: HookDialect = {
  // It would run a call that a hook asks about.
  canAsk: false,
  loadsSkillsByReading: true,
  clashLoadsNone: true,
  read(input) {
    const event = readHookJson(input, events);
    // A call's folder is whatever the model chose.
    return event?.type === 'tool-call' ? { ...event, startedIn: undefined } : event;
  },
  answer: answerHookJson,
  parentKeys: ['session_id', 'forked_from_id'],
};

function readPrompt(text: string): EventDetails {
  /** `$name` or `[$name](path)`. Its Unicode classes are slow to compile, so it is built only for a prompt. */
  const skillMention = /\$([\p{L}\p{N}_][\p{L}\p{N}_:.-]*)(?:\]\(([^)\n]+)\))?/gu;
  const [closingPunctuation, scheme] = [/[:.]+$/, /^\w+:\/\//];
  const names = new Set<string>();
  const manifestPaths: string[] = [];
  for (const [, name = '', path] of text.matchAll(skillMention)) {
    if (path?.endsWith('SKILL.md')) manifestPaths.push(path.replace(scheme, ''));
    else names.add(name.replace(closingPunctuation, '')).add(name.split('.')[0]!);
  }
  return { type: 'prompt', text, continuesTurn: false, skillNames: [...names], manifestPaths };
}
