import type { Options } from './command.ts';

/** Options that `serve` and `admin` share. */
export const { data } = {
  data: { type: 'text', value: 'DIR', help: "The server's data folder (default: ~/.local/share/skillmoat/server)" },
} as const satisfies Options;
