// A scratch Windows user for the tests of this folder, which run inside Node for Windows: under Wine, or on Windows.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { after } from 'node:test';

export const checkout = join(import.meta.dirname, '../..');
const nowhere = 'http://127.0.0.1:9';

export const skillText = (name, body = `# ${name}\n`) =>
  `---\nname: ${name}\ndescription: Does ${name} work. Use when asked for it.\n---\n${body}`;

/** A user whose name has an accent and a space. With `ownNode`, Node and Skillmoat lie in their profile, as fnm puts them. */
export function createUser({ ownNode = false } = {}) {
  const root = realpathSync.native(mkdtempSync(join(tmpdir(), 'moat-')));
  after(() => rmSync(root, { recursive: true, force: true, maxRetries: 10 }));
  const home = join(root, 'Users', 'José María');
  const project = join(root, 'proj');
  const temp = join(home, 'AppData/Local/Temp');
  for (const folder of [project, temp]) mkdirSync(folder, { recursive: true });

  const node = ownNode ? join(home, 'AppData/Local/node/node.exe') : process.execPath;
  const installed = ownNode ? join(home, 'AppData/Roaming/npm/node_modules/skillmoat') : checkout;
  if (ownNode) {
    cpSync(process.execPath, node);
    for (const name of ['dist', 'skills', 'package.json'])
      cpSync(join(checkout, name), join(installed, name), {
        recursive: true,
        filter: (path) => !/\\(web|types)$/.test(path),
      });
  }
  const { SystemRoot, ComSpec } = process.env;
  const env = {
    SystemRoot,
    ComSpec,
    Path: [join(SystemRoot, 'system32'), join(home, 'AppData/Roaming/npm')].join(';'),
    PATHEXT: '.COM;.EXE;.BAT;.CMD;.VBS;.JS',
    USERPROFILE: home,
    APPDATA: join(home, 'AppData/Roaming'),
    LOCALAPPDATA: join(home, 'AppData/Local'),
    TEMP: temp,
    TMP: temp,
    SKILLS_API_URL: nowhere,
    SKILLMOAT_AUDIT_URL: nowhere,
    SKILLMOAT_GITHUB_API_URL: nowhere,
    SKILLMOAT_NPM_REGISTRY: nowhere,
  };

  async function start(program, args, { input = '', ...options } = {}) {
    const child = spawn(program, args, { cwd: project, ...options, env: { ...env, ...options.env } });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin.on('error', () => {}).end(input);
    const [code] = await once(child, 'close');
    return { code, ...output, json: () => JSON.parse(output.stdout) };
  }
  const runWith = (options, ...words) => start(node, [join(installed, 'dist/skillmoat.cjs'), ...words], options);
  return {
    root,
    home,
    project,
    env,
    node,
    start,
    runWith,
    run: (...words) => runWith({}, ...words),
    statuses: async () => (await succeeds(runWith({}, 'list', '--json'))).json().map(({ status }) => status),
    /** A line as an agent gives it to cmd.exe. */
    inCmd: (line, options) =>
      start(ComSpec, ['/d', '/s', '/c', `"${line}"`], { ...options, windowsVerbatimArguments: true }),
    read: (path) => readFileSync(resolve(project, path), 'utf8'),
    has: (path) => existsSync(resolve(project, path)),
    write(files) {
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(resolve(project, path)), { recursive: true });
        writeFileSync(resolve(project, path), text);
      }
    },
  };
}

export async function exits(code, running) {
  const outcome = await running;
  assert.equal(outcome.code, code, outcome.stderr + outcome.stdout);
  return outcome;
}

export const succeeds = (running) => exits(0, running);
