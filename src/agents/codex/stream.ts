import { asList, asText, mappingOf, parseJson } from '../../text/record.ts';
import { amountOf, describeCall, type Fields } from '../formats/event-fields.ts';
import type { StreamEntry, StreamReader, StreamSource } from '../headless.ts';
import { missingSkillWatcher } from './invoked-skill.ts';
import { codexSpending } from './spending.ts';

const shellWrapper = /^\S*sh -l?c '([^']*)'$/;

/** Reads `codex exec --json`. */
export function codexStream(source: StreamSource): StreamReader {
  const told = { underWay: false, finished: false, report: '' };
  let failure: string | undefined;
  let { session } = source;
  const spending = codexSpending(source);
  const missingSkill = missingSkillWatcher(source);

  return {
    hear(line) {
      const event = mappingOf(parseJson(line));
      if (event.type === 'thread.started') session = asText(event.thread_id);
      if (event.type === 'turn.failed') failure = reasonIn(event) || 'the turn failed';
      if (event.type === 'turn.completed') {
        const { usage } = spending.read(session);
        spending.noteTotal(event.usage);
        told.finished = true;
        if (!told.underWay && usage.inputTokens + amountOf(mappingOf(event.usage).input_tokens) === 0)
          failure = 'the prompt was blocked before it reached the model';
      }
      const logged = event.type === 'error' ? notice(event) : logOf(asText(event.type), mappingOf(event.item));
      if (logged?.type === 'text') told.report = logged.text;
      if (logged && logged.type !== 'notice') told.underWay = true;
      return logged ? [logged] : [];
    },
    account() {
      const missing = missingSkill(session);
      return {
        ...told,
        ...spending.read(session),
        session,
        isFatal: !!missing,
        failure: missing ?? failure,
        denials: [],
      };
    },
  };
}

function logOf(stage: string, item: Fields): StreamEntry | undefined {
  if (stage === 'item.completed') {
    if (item.type === 'agent_message') return { type: 'text', text: asText(item.text) };
    if (item.type === 'error') return notice(item);
    if (item.type === 'web_search') return { type: 'tool', text: describeCall('WebSearch', item) };
    const paths = asList(item.changes).map((change) => asText(mappingOf(change).path));
    if (item.type === 'file_change') return { type: 'tool', text: `Edit ${paths.join(', ')}` };
  } else if (stage === 'item.started') {
    const command = asText(item.command).replace(shellWrapper, '$1');
    if (item.type === 'command_execution') return { type: 'tool', text: `Bash ${command}` };
    if (item.tool) return { type: 'tool', text: describeCall(item.tool, item.arguments) };
  }
  return undefined;
}

function notice({ message }: Fields): StreamEntry {
  return { type: 'notice', text: asText(message) };
}

/** Codex may give the whole body of the API's answer as the message. */
function reasonIn(event: Record<string, unknown>): string {
  const messageOf = (value: unknown) => asText(mappingOf(mappingOf(value).error).message);
  const reason = messageOf(parseJson(messageOf(event)));
  return reason ? `API error: ${reason}` : messageOf(event);
}
