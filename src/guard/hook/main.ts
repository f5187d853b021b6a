import { readFileSync, writeSync } from 'node:fs';
import { messageOf } from '../../error.ts';
import { createContext } from '../../settings/context.ts';
import { activationMessage, parseEvent } from './event.ts';
import { handleEvent } from './handle-event.ts';

/** `hook.cjs AGENT`: one event on standard input, and the answer, if there is one, on standard output. */
async function main(): Promise<void> {
  const agent = process.argv[2] === 'codex' ? 'codex' : 'claude-code';
  let name: string | undefined;
  try {
    const event = parseEvent(readFileSync(0, 'utf8'));
    name = event.name;
    // An event's own folder follows the agent's `cd`, and on Codex is whatever the model chose for the call.
    const isChosen = agent === 'codex' && name === 'PreToolUse';
    const started = agent === 'claude-code' ? process.env.CLAUDE_PROJECT_DIR : undefined;
    const reply = await handleEvent(createContext({ cwd: started || (isChosen ? '.' : event.cwd) }), agent, event);
    if (reply) writeSync(1, `${JSON.stringify(reply)}\n`);
  } catch (error) {
    const hint = error instanceof Error && 'hint' in error && typeof error.hint === 'string' ? `; ${error.hint}` : '';
    const reason = `Skillmoat's guard failed, so it refuses: ${messageOf(error)}${hint}`;
    if (name === activationMessage) return void writeSync(1, `${JSON.stringify({ ok: false, reason })}\n`);
    writeSync(2, `${reason}\n`);
    // Exit code 2 blocks. At the end of a turn it would make the agent go on instead.
    process.exitCode = /^(Stop|PostToolUse|SessionStart|SubagentStart)/.test(name ?? '') ? 1 : 2;
  }
}

void main();
