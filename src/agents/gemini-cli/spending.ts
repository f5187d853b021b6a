import { join } from 'node:path';
import { readFolder } from '../../files/read.ts';
import { asText, mappingOf } from '../../text/record.ts';
import { amountOf } from '../formats/event-fields.ts';
import { lineFollower } from '../formats/json-lines.ts';
import type { StreamSource } from '../headless.ts';
import { priced, Spending, totalOf } from '../spending.ts';

/**
 * The stream counts tokens only once all is over. So they are read from the transcripts too: a run can then be capped,
 * and priced however it ends. Thinking is paid for as output.
 */
export function geminiSpending({ agentHome, prices }: StreamSource) {
  const spending = new Spending(prices);
  const follow = lineFollower(/"tokens":\{/);
  let main: { chats: string; file: string } | undefined;
  let model: string | undefined;

  function readTranscript(path: string): void {
    for (const reply of follow(path)) {
      if (!reply.tokens) continue;
      const { input, cached, output, thoughts } = mappingOf(reply.tokens);
      if (path === main?.file) model = asText(reply.model) || model;
      spending.noteReply(reply.id, asText(reply.model), {
        inputTokens: amountOf(input),
        cachedInputTokens: amountOf(cached),
        outputTokens: amountOf(output) + amountOf(thoughts),
      });
    }
  }

  return {
    /** It includes the models that route a prompt or sum up a conversation, which no transcript has. */
    noteTotal(stats: unknown) {
      const parts = Object.entries(mappingOf(mappingOf(stats).models)).map(([name, value]) => {
        const { input_tokens, cached, total_tokens } = mappingOf(value);
        const inputTokens = amountOf(input_tokens);
        const outputTokens = amountOf(amountOf(total_tokens) - inputTokens);
        return priced({ inputTokens, cachedInputTokens: amountOf(cached), outputTokens }, name, prices);
      });
      spending.noteTotal(totalOf(parts));
    },
    read(session: string | undefined) {
      if (session) main ??= findTranscript(agentHome, session);
      if (session && main) [main.file, ...filesBelow(join(main.chats, session))].forEach(readTranscript);
      return { model, usage: spending.usage };
    },
  };
}

function findTranscript(agentHome: string, session: string) {
  for (const project of readFolder(join(agentHome, 'tmp')).filter((entry) => entry.isDirectory())) {
    const chats = join(agentHome, 'tmp', project.name, 'chats');
    const own = readFolder(chats).find(({ name }) => name.endsWith(`-${session.slice(0, 8)}.jsonl`));
    if (own) return { chats, file: join(chats, own.name) };
  }
  return undefined;
}

function filesBelow(folder: string): string[] {
  return readFolder(folder).flatMap((entry) => (entry.isFile() ? join(folder, entry.name) : []));
}
