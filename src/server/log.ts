import { maskSecrets } from '../text/mask-secrets.ts';

export const logLevels = ['debug', 'info', 'warn', 'error'] as const;
export type LogLevel = (typeof logLevels)[number];

export type Log = Record<LogLevel, (message: string, fields?: Record<string, unknown>) => void>;

/** One JSON object a line, from `least` up. Credentials in its texts are masked. */
export function createLog(write: (line: string) => void = () => {}, least: LogLevel = 'info'): Log {
  const at = (level: LogLevel): Log[LogLevel] =>
    logLevels.indexOf(level) < logLevels.indexOf(least)
      ? () => {}
      : (message, fields) => write(JSON.stringify({ time: new Date(), level, message, ...fields }, masked));
  return { debug: at('debug'), info: at('info'), warn: at('warn'), error: at('error') };
}

function masked(_key: string, value: unknown): unknown {
  if (value instanceof Error) return maskSecrets(value.stack ?? value.message);
  return typeof value === 'string' ? maskSecrets(value) : value;
}
