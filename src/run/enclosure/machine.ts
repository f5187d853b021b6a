import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { isInside, readText, realPath } from '../../files/read.ts';
import type { Mount } from '../../guard/sandbox/bubblewrap.ts';
import { packagePath } from '../../package.ts';
import type { Context } from '../../settings/context.ts';
import { keptFromRuns } from '../../settings/kept-from-runs.ts';
import { mounted, standIn } from './stand-ins.ts';

/** These hold the sockets of tmux, systemd, Docker, PostgreSQL and the SSH agent, each of which is a way out. */
const socketFolders = ['/tmp', '/var/tmp', '/run', '/var/run'];
const neededInRun = ['/etc/resolv.conf', '/run/current-system', '/run/opengl-driver'];

/** Variables that name a policy, a certificate or a provider's key, which may lie in one of those folders. */
const namesFile = /^SKILLMOAT_\w+_DIR$|_(FILE|CERTS|BUNDLE|CREDENTIALS)$/;

/** Entries of Skillmoat's own folders, which may all be one folder. The guard needs the others. */
const ownPrivateEntries =
  /^(server|runner|runs|evals|run-queue|backups|repositories|kept-from-runs|.*credentials\.json.*|.*settings\.json.*)$/;

/** Where builds keep what they download. */
const packageCaches = [
  ...'.npm/_cacache .yarn/berry .local/share/pnpm/store .bun/install/cache .cargo/registry .cargo/git'.split(' '),
  ...'go/pkg .m2/repository .gradle/caches .gradle/wrapper .gradle/daemon .gradle/native .nuget/packages'.split(' '),
];

/**
 * The machine as a run sees it: read-only, with empty temp folders, and without the secrets of Skillmoat, a server or a
 * runner. `needed` stays readable wherever it is, and `opened` can be written.
 */
export function machineMounts(context: Context, needed: string[], opened: string[] = []): Mount[] {
  const { env, home, folders } = context;
  const onPath = (env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  const programs = [packagePath(), packagePath('node_modules'), dirname(realPath(process.execPath)), ...onPath];
  const secrets = secretPaths(context);
  const isSecret = (path: string) => secrets.some((secret) => isInside(secret, path));
  const named = Object.entries(env).flatMap(([name, value]) => (namesFile.test(name) ? absolute(value) : []));
  const kept = [home, ...programs, ...needed, ...named.filter((path) => !isSecret(path))]
    .filter((path) => existsSync(path))
    .map(realPath);
  const shown = [
    ...mounted('read', [...neededInRun, ...kept.flatMap(workspaceInTemp)]),
    ...mounted('hidden', [env.TMPDIR, env.XDG_RUNTIME_DIR, env.TMUX_TMPDIR].flatMap(absolute)),
    ...standIn(home),
    ...standIn(env.XDG_CACHE_HOME || join(home, '.cache')).map(asThrowaway),
    ...standIn(join(home, '.npm'), () => true),
    ...mounted('write', [...packageCaches.map((path) => join(home, path)), ...opened]),
    ...mounted('hidden', [folders.cache]),
    ...[folders.state, folders.config, folders.data].flatMap((own) =>
      standIn(own, (name) => ownPrivateEntries.test(name)),
    ),
  ];
  return [
    ...mounted('hidden', socketFolders),
    ...mounted('read', kept),
    ...shown.filter(({ path }) => !isSecret(path)),
    ...mounted('hidden', [...listeningSockets().filter((path) => !opened.includes(path)), ...secrets]),
  ];
}

function secretPaths(context: Context): string[] {
  const ssh = join(context.home, '.ssh');
  // With a key that this very account accepts, `ssh localhost` would lead outside.
  const signsInHere = existsSync(join(ssh, 'authorized_keys')) ? [realPath(ssh)] : [];
  return [...keptFromRuns(context).paths, ...signsInHere];
}

/** Tools fail on a cache that they cannot write. Only downloaded browsers and models are too large to fetch again. */
function asThrowaway(mount: Mount): Mount {
  return mount.as !== 'read' || largeDownloads.test(mount.path) ? mount : { path: mount.path, as: 'hidden' };
}

const largeDownloads = /\/(ms-playwright|puppeteer|Cypress|huggingface|torch)$/;

/** What is unpacked in /tmp often links to its neighbours, so the whole of its folder there is kept. */
function workspaceInTemp(path: string): string[] {
  return /^\/tmp\/[^/]+/.exec(path) ?? [];
}

function absolute(path: string | undefined): string[] {
  return path && isAbsolute(path) ? [path] : [];
}

/** A read-only mount does not stop a connection. */
function listeningSockets(): string[] {
  return Array.from((readText('/proc/net/unix') ?? '').matchAll(/ \d+ (\/.*)$/gm), ([, path]) => path!).filter(
    (path) => existsSync(path) && !path.startsWith('/dev/'),
  );
}
