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
import { dirname, join } from 'node:path';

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
    if (file.target) symlinkSync(file.target, path);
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
    else if (stats.isSymbolicLink()) files[prefix + name] = link(readlinkSync(path));
    else
      files[prefix + name] =
        stats.mode & 0o100 ? executable(readFileSync(path, encoding)) : readFileSync(path, encoding);
  }
  return files;
}
