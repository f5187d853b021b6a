import type { Key } from 'node:readline';
import { Prompt } from '@clack/core';
import { ask } from './ask.ts';
import { render, wantsColour } from './style.ts';

export interface ScreenSize {
  columns: number;
  rows: number;
}

interface ScreenParts {
  view: (size: ScreenSize) => string;
  /** What stays in the terminal afterwards. */
  summary: () => string;
  press: (size: ScreenSize, key: Key, text?: string) => void;
  /** Called on Enter. A reason keeps the screen open. */
  validate: () => string | undefined;
}

/** Shows a view that fills the terminal, until Enter closes it. */
export async function showScreen({ view, summary, press, validate }: ScreenParts): Promise<void> {
  await ask((_prompts, output) => {
    const size = () => ({ columns: output.columns || 80, rows: output.rows || 24 });
    const prompt = new Prompt(
      {
        output,
        validate,
        render() {
          const isOver = this.state === 'submit' || this.state === 'cancel';
          return render(isOver ? summary() : view(size()), wantsColour(output));
        },
      },
      false,
    );
    prompt.on('key', (text, key) => press(size(), key, text));
    return prompt.prompt();
  });
}

/** How many rows a key moves, if it does. */
export function rowsMovedBy(key: string, page: number): number | undefined {
  return { up: -1, down: 1, pageup: -page, pagedown: page, home: -Infinity, end: Infinity }[key];
}
