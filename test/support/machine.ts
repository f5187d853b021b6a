import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { adapters } from '../../src/agents/registry.ts';
import { startWords } from '../../src/files/start-words.ts';
import { readTree, writeTree } from './files.ts';
import { programs } from './programs.ts';
import { isWindows, portable, withPortablePaths } from './windows-paths.ts';

/** Nothing listens here, so an address that a test forgot to set fails on loopback. */
const nowhere = 'http://127.0.0.1:9';

const forGit = (path) => (isWindows ? `/${portable(path)}` : path);

const { SystemRoot, ComSpec, PATHEXT } = process.env;
const windowsVariables = { SystemRoot, ComSpec, PATHEXT };

const systemPath = (process.env.PATH ?? '').split(delimiter).filter((folder) => folder && !hasAgent(folder));

/** A scratch machine: its own home and temp folders, an empty environment, and a git project. Call `dispose` after. */
export function createMachine(parent = tmpdir()) {
  const root = portable(realpathSync.native(mkdtempSync(join(parent, 'moat-'))));
  const [home, tmp] = [`${root}/home`, `${root}/tmp`];
  mkdirSync(tmp);
  writeTree(home, {
    '.gitconfig': `[user]
name = Test
email = test@example.invalid
${isWindows ? '[core]\nsymlinks = true\n' : ''}[init]
defaultBranch = main
[maintenance]
auto = false
[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
[url "file://${forGit(root)}/github/"]
insteadOf = https://github.com/
insteadOf = git@github.com:
`,
  });
  writeTree(join(root, 'bin'), { [basename(process.execPath)]: { target: process.execPath } });
  const env = {
    HOME: home,
    TMPDIR: tmp,
    ...(isWindows && { USERPROFILE: home, TEMP: tmp, TMP: tmp, ...windowsVariables }),
    PATH: [join(root, 'bin'), ...systemPath].join(delimiter),
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    npm_config_update_notifier: 'false',
    SKILLS_API_URL: nowhere,
    SKILLMOAT_AUDIT_URL: nowhere,
    SKILLMOAT_GITHUB_API_URL: nowhere,
    SKILLMOAT_NPM_REGISTRY: nowhere,
    SKILLMOAT_MANAGED_GUARD_DIR: join(root, 'managed', 'skillmoat'),
    // No test may read or write the real machine's settings of an agent.
    ...Object.fromEntries(
      adapters.flatMap(({ id, machine }) => (machine ? [[machine.variable, join(root, 'managed', id)]] : [])),
    ),
  };

  /** A folder, with the means to write in it and to run programs from it. */
  function folder(given) {
    const path = portable(given);
    mkdirSync(path, { recursive: true });
    const git = (...args) => execFileSync('git', args, { cwd: path, env, encoding: 'utf8', stdio: 'pipe' }).trim();
    /** Starts a program. `done` resolves to its exit code and output. */
    const start = (program, args, { input = '', keepInput = false, ...options } = {}) => {
      const child = spawn(...wordsToStart(env, program, args), {
        cwd: path,
        ...options,
        env: { ...env, ...options['env'] },
      });
      const output = { stdout: '', stderr: '' };
      for (const name of ['stdout', 'stderr'])
        child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
      child.stdin.on('error', () => {});
      if (!keepInput) child.stdin.end(input);
      const done = new Promise<Outcome>((resolve, reject) => {
        child.on('error', reject).on('close', (code, signal) => {
          const [stdout, stderr] = [output.stdout, output.stderr].map(withPortablePaths);
          resolve({ code, signal, stdout, stderr, json: () => JSON.parse(stdout) });
        });
      });
      return { child, output, done };
    };
    return {
      path,
      git,
      start,
      join: (...parts) => portable(resolve(path, ...parts)),
      write: (files) => writeTree(path, files),
      read: (file) => readFileSync(resolve(path, file), 'utf8'),
      readJson: (file) => JSON.parse(readFileSync(resolve(path, file), 'utf8')),
      has: (file) => existsSync(resolve(path, file)),
      tree: (below = '.') => readTree(resolve(path, below)),
      folder: (below) => folder(resolve(path, below)),
      /** Runs the built command. */
      run: (...args) => start(process.execPath, [programs.skillmoat, ...args]).done,
      /** The same, with `env`, `input` or other options of `spawn`. */
      runWith: (options, ...args) => start(process.execPath, [programs.skillmoat, ...args], options).done,
      /** Runs the real `skills` CLI. */
      peer: (...args) =>
        start(programs.node24, [programs.peer, ...args], { env: { DISABLE_TELEMETRY: '1', ...loopbackOnly } }).done,
      /** Writes files, commits everything and returns the commit. */
      commit(files = {}, message = 'Change') {
        writeTree(path, files);
        git('add', '-A', '-f');
        // There the disk has no execute bit for git to find.
        if (isWindows)
          for (const name of Object.keys(files)) if (files[name]?.mode) git('update-index', '--chmod=+x', '--', name);
        git('commit', '-q', '--allow-empty', '-m', message);
        return git('rev-parse', 'HEAD');
      },
    };
  }

  function repository(path, files?) {
    const made = folder(resolve(root, path));
    made.git('init', '-q', '--template=');
    if (files) made.commit(files);
    return { ...made, url: `file://${forGit(made.path)}` };
  }

  return {
    root,
    env,
    home: folder(home),
    project: repository('project'),
    folder: (path, files = {}) => folder(writeTree(resolve(root, path), files)),
    repository,
    /** A repository that git reaches as https://github.com/OWNER/NAME. */
    github: (name, files) => repository(`github/${name}.git`, files),
    dispose: () => erase(root),
  };
}

/** Sends a program's requests for outside hosts to a closed port on loopback. */
export const loopbackOnly = {
  NODE_USE_ENV_PROXY: '1',
  HTTPS_PROXY: nowhere,
  HTTP_PROXY: nowhere,
  NO_PROXY: '127.0.0.1,localhost',
};

export type Machine = ReturnType<typeof createMachine>;
export type Folder = Machine['home'];

export interface Outcome {
  code: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
  json: () => ReturnType<typeof JSON.parse>;
}

/** On Windows npm's programs are shims, and the guard's launchers are batch files beside the name that they have elsewhere. */
function wordsToStart(env, program, args): [string, string[]] {
  const batchFile = `${resolve(program)}.cmd`;
  return isWindows && existsSync(batchFile)
    ? [ComSpec, ['/d', '/c', batchFile, ...args]]
    : startWords(env, program, args);
}

/** Tests must never find the developer's own agents. System folders stay, since git and tmux are there. */
function hasAgent(folder) {
  return (
    !['/usr/bin', '/bin'].includes(folder) &&
    ['claude', 'codex', 'gemini', 'copilot', 'opencode'].some((name) => existsSync(join(folder, name)))
  );
}

/** A child of a killed program may write for a moment longer, and `rmSync`'s own retries do not list the folder again. */
function erase(folder, tries = 20) {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    if (!['ENOTEMPTY', 'EBUSY', 'EPERM'].includes(error.code) || tries === 0) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);
    erase(folder, tries - 1);
  }
}
