import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { isWindows, portable } from './windows-paths.ts';

/** A SKILL.md. `more` is further frontmatter lines. */
export function skillText(
  name,
  { description = `Does ${name} work. Use when asked for it.`, more = '', body = `# ${name}\n` } = {},
) {
  return `---\nname: ${name}\ndescription: ${description}\n${more && `${more.trimEnd()}\n`}---\n${body}`;
}

export const executable = (content) => ({ content, mode: 0o755 });
export const link = (target) => ({ target });

/** Writes `{ path: text | bytes | executable(text) | link(target) }` below a folder. `null` deletes. */
export function writeTree(root, files) {
  mkdirSync(root, { recursive: true });
  for (const name of Object.keys(files)) {
    const [path, file] = [join(root, name), files[name]];
    rmSync(path, { recursive: true, force: true });
    if (file === null) continue;
    mkdirSync(dirname(path), { recursive: true });
    // A shim of npm's finds its program from its own folder, so a link to one would not.
    if (file.target?.endsWith('.cmd'))
      writeFileSync(`${path}.cmd`, `@"%~dp0\\${relative(dirname(path), file.target)}" %*\r\n`);
    else if (file.target) symlinkSync(file.target, path);
    else writeFileSync(path, file.content ?? file, { mode: file.mode });
  }
  return root;
}

/** Everything below a folder but `.git`, in the form that `writeTree` takes. */
export function readTree(root, encoding: BufferEncoding = 'utf8', prefix = '') {
  const files = {};
  for (const name of readdirSync(join(root, prefix)).sort()) {
    const path = join(root, prefix, name);
    const stats = lstatSync(path);
    if (name === '.git') continue;
    if (stats.isDirectory()) Object.assign(files, readTree(root, encoding, `${prefix}${name}/`));
    else if (stats.isSymbolicLink()) files[prefix + name] = link(targetOf(path));
    else
      files[prefix + name] =
        stats.mode & 0o100 ? executable(readFileSync(path, encoding)) : readFileSync(path, encoding);
  }
  return files;
}

/** A junction can only be absolute, and stands for the relative link of other systems. */
function targetOf(path) {
  const target = readlinkSync(path);
  return isWindows ? portable(relative(dirname(path), resolve(dirname(path), target))) : target;
}
