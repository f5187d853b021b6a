import { asList, asText, mappingOf, parseJson } from '../../text/record.ts';
import { describeCall, type Fields } from '../formats/event-fields.ts';
import type { StreamEntry, StreamReader, StreamSource, ToldDenial } from '../headless.ts';
import { claudeSpending } from './spending.ts';

const [mostCallsKept, longestCall] = [100, 4096];

/** Reads Claude Code's `stream-json`. `command` is the slash command that the run invokes, if it invokes one. */
export function claudeStream(source: StreamSource, command?: string): StreamReader {
  const told = { underWay: false, finished: false, report: '' };
  const denials: ToldDenial[] = [];
  /** The latest calls, since a denial names only an id. */
  const calls = new Map<unknown, string>();
  const spending = claudeSpending(source.agentHome, source.prices);
  let { session } = source;
  let [unknownSkill, failure, model]: (string | undefined)[] = [];
  let hasHooks = false;

  function hearAssistant(event: Fields): StreamEntry[] {
    const message = mappingOf(event.message);
    // Claude Code's own errors come as messages, and again as the result.
    if (message.model === '<synthetic>') return [];
    told.underWay = true;
    if (!event.parent_tool_use_id) model = asText(message.model) || model;
    return asList(message.content).flatMap((content): StreamEntry[] => {
      const block = mappingOf(content);
      if (block.type === 'tool_use') {
        const text = describeCall(block.name, block.input);
        if (calls.set(block.id, text.slice(0, longestCall)).size > mostCallsKept)
          calls.delete(calls.keys().next().value);
        return [{ type: 'tool', text }];
      }
      const text = asText(block.text);
      if (text && !event.parent_tool_use_id) told.report = text;
      return text ? [{ type: 'text', text }] : [];
    });
  }

  function hearResult(event: Fields): void {
    const text = asText(event.result);
    const models = Object.entries(mappingOf(event.modelUsage));
    told.finished = true;
    // What a hook denied is told only here.
    for (const { tool_use_id, tool_name, tool_input } of asList(event.permission_denials).map(mappingOf))
      denials.push({
        id: asText(tool_use_id),
        by: 'agent',
        call: describeCall(tool_name, tool_input),
        reason: 'a hook or rule denied it',
      });
    if (event.is_error || event.subtype !== 'success')
      failure =
        asList(event.errors).map(asText).join('; ') || text || `Claude Code ended with ${asText(event.subtype)}`;
    // A forked skill has no turns either, but it does use a model.
    else if (models.length === 0) failure = `the skill was blocked: ${text}`;
    else [failure, told.report, told.underWay] = [undefined, text, true];
  }

  return {
    hear(line) {
      // Tool results are most of a stream, and none of the log.
      if (line.startsWith('{"type":"user"')) return [];
      const event = mappingOf(parseJson(line));
      session ??= asText(event.session_id) || undefined;
      spending.note(event);
      if (event.type === 'assistant') return hearAssistant(event);
      // Start-up hooks are announced first. If none was, there is no need to wait for the model to know.
      hasHooks ||= event.subtype === 'hook_started';
      told.underWay ||= event.subtype === 'init' && !hasHooks;
      if (event.type === 'result') hearResult(event);
      else if (event.subtype === 'init' && command && !asList(event.slash_commands).includes(command))
        unknownSkill = `Claude Code did not load the skill ${command}`;
      else if (event.subtype === 'permission_denied') {
        const call = calls.get(event.tool_use_id) ?? asText(event.tool_name);
        denials.push({ id: asText(event.tool_use_id), by: 'agent', call, reason: asText(event.message) });
      }
      return [];
    },
    hasHeard: (id) => calls.has(id),
    takeDenials: () => denials.splice(0),
    account: () => ({
      ...told,
      isFatal: unknownSkill !== undefined,
      failure: unknownSkill ?? failure,
      model,
      session,
      usage: spending.usage(session),
      denials: denials.splice(0),
    }),
  };
}
