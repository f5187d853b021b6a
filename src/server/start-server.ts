import { setMaxListeners } from 'node:events';
import type { Context } from '../settings/context.ts';
import { Background } from './background.ts';
import { repeatChore } from './chores.ts';
import { within } from './clock.ts';
import { features } from './feature-list.ts';
import type { Services } from './feature.ts';
import { createApp } from './http/app.ts';
import { listen, type ListenOptions } from './http/listen.ts';
import { createLog, type LogLevel } from './log.ts';
import { firstAdminLink } from './members/one-use-links.ts';
import { Bus } from './replicas/bus.ts';
import { builtInRunner } from './runners/built-in.ts';
import { writeSetting } from './settings/settings.ts';
import { singleSignOnOf } from './sign-in/provider.ts';
import { createSessions } from './sign-in/sessions.ts';
import { openStore, type StoreOptions } from './store.ts';
import { Metrics } from './system/metrics.ts';
import { Workers } from './uploads/workers.ts';

export interface ServerOptions extends StoreOptions, ListenOptions {
  /** Take the client's address from the last entry of `X-Forwarded-For`. */
  trustProxy?: boolean;
  /** Start no built-in runner. */
  noRunner?: boolean;
  /** Takes each line of the log. */
  onLog?: (line: string) => void;
  logLevel?: LogLevel;
}

export interface RunningServer {
  url: string;
  /** The one-use link that makes the first admin; `null` once there is one. */
  setupUrl: string | null;
  services: Services;
  /** Stops taking requests, lets those under way finish, and closes the database. */
  stop: () => Promise<void>;
}

/** For each part. It is more than the grace that requests under way get. */
const longestStopMs = 30_000;

/** @example const server = await startServer(createContext(), { data: '/srv/skillmoat', port: 0 }); */
export async function startServer(context: Context, options: ServerOptions = {}): Promise<RunningServer> {
  const log = createLog(options.onLog, options.logLevel);
  const provider = singleSignOnOf(context.env);
  const shutdown = new AbortController();
  setMaxListeners(0, shutdown.signal);
  /** Run last first, by `stop` or when a later step of starting fails. */
  const closers: (() => unknown)[] = [];
  let stopped: Promise<void> | undefined;
  const stop = () =>
    (stopped ??= (async () => {
      shutdown.abort();
      for (const close of closers.toReversed()) {
        await within(longestStopMs, Promise.resolve().then(close), () =>
          log.error('a part did not stop in time'),
        ).catch((error: unknown) => log.error('a part failed to stop', { error }));
      }
      log.info('stopped');
    })());

  const store = await openStore(context, options, log);
  try {
    const workers = new Workers();
    const bus = new Bus(log);
    const background = new Background(log);
    closers.push(
      () => store.db.destroy(),
      () => bus.close(),
      () => background.finish(),
      () => workers.stop(),
    );
    store.database.startServing?.();
    await bus.join(store);
    const listener = await listen(options, log);
    closers.push(listener.close);
    const { url, localUrl } = listener;
    const sessions = createSessions({ ...store, url, log }, provider);
    const metrics = new Metrics();
    const stopping = shutdown.signal;
    const shared = { background, bus, log, metrics, sessions, workers, stopping };
    const services: Services = { ...store, context, url, localUrl, ...shared };
    const parts = features.map((create) => create(services));
    if (!options.noRunner) parts.push({ handlers: {}, chores: [builtInRunner(services)] });

    await writeSetting(store.db, 'url', url);
    const setupUrl = await firstAdminLink(store.db, url);
    listener.answerWith(createApp(services, parts, options));
    for (const part of parts) {
      await part.start?.();
      const chores = (part.chores ?? []).map((chore) => repeatChore(chore, services));
      // Below the listener, which is the first to close.
      closers.splice(-1, 0, () => Promise.all(chores));
    }
    log.info('listening', { url, database: store.database.engine });
    return { url, setupUrl, services, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
