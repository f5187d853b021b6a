import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

export type Environment = Record<string, string | undefined>;

/** What every operation of the library takes. */
export interface ContextOptions {
  /** Defaults to the process's working folder. */
  cwd?: string;
  /** Defaults to the process's environment. The home, cache, state and settings folders come from it. */
  env?: Environment;
  /** Use only what is in the cache. */
  offline?: boolean;
  onWarning?: (message: string) => void;
  onProgress?: (message: string) => void;
}

/** Where an operation runs. Code below the CLI reads this, never `process.env` or `process.cwd()`. */
export interface Context {
  cwd: string;
  env: Environment;
  home: string;
  /** Skillmoat's own folders. Only `cache` is safe to delete. */
  folders: { cache: string; state: string; config: string; data: string };
  offline: boolean;
  warn: (message: string) => void;
  /** Says what is being worked on now; each message replaces the last. */
  progress: (message: string) => void;
  /** Decides whether a host that a repository names, and the user did not, may be asked for files. Without it, none is. */
  approveHost?: (question: string) => Promise<boolean>;
}

export function createContext(options: ContextOptions = {}): Context {
  const env = options.env ?? process.env;
  const home = resolve((process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir());
  const own = (variable: string, fallback: string) =>
    join(xdgFolder(env, variable) ?? join(home, fallback), 'skillmoat');
  return {
    cwd: resolve(options.cwd ?? '.'),
    env,
    home,
    folders: {
      cache: own('XDG_CACHE_HOME', '.cache'),
      state: own('XDG_STATE_HOME', '.local/state'),
      config: own('XDG_CONFIG_HOME', '.config'),
      data: own('XDG_DATA_HOME', '.local/share'),
    },
    offline: options.offline ?? false,
    warn: options.onWarning ?? (() => {}),
    progress: options.onProgress ?? (() => {}),
  };
}

/** The XDG specification ignores a variable that is empty or relative. */
export function xdgFolder(env: Environment, variable: string): string | undefined {
  const value = env[variable];
  return value && isAbsolute(value) ? value : undefined;
}

/** For work that reads the catalog again and again, and would repeat each warning every time. */
export function warningOnce(context: Context): Context {
  return { ...context, warn: onceEach((message) => context.warn(message)) };
}

/** Passes a message on only the first time. */
export function onceEach(warn: (message: string) => void): (message: string) => void {
  const given = new Set<string>();
  return (message) => {
    if (!given.has(message)) warn(message);
    given.add(message);
  };
}
