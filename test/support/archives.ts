import { zipSync } from 'fflate';
import { packTar } from 'modern-tar';

const bytesOf = (file) => Buffer.from(file.target ?? file.content ?? file);

/** A zip file of `{ path: text | bytes | executable(text) | link(target) }`. */
export function zipOf(files, options = {}) {
  const attributes = (file) => ((file.target ? 0o120777 : 0o100000 | (file.mode ?? 0o644)) << 16) >>> 0;
  const entries = Object.entries(files).map(([path, file]) => [
    path,
    [bytesOf(file), { os: 3, attrs: attributes(file) }],
  ]);
  return Buffer.from(zipSync(Object.fromEntries(entries), { mtime: new Date(2020, 0), ...options }));
}

/** A tar file of the same. */
export async function tarOf(files) {
  const entries = Object.keys(files).map((name) => {
    const file = files[name];
    return file.target
      ? { header: { name, size: 0, type: file.type ?? 'symlink', linkname: file.target } }
      : { header: { name, size: bytesOf(file).length, mode: file.mode ?? 0o644 }, body: bytesOf(file) };
  });
  return Buffer.from(await packTar(entries));
}

/** Changes a field of a zip file's first directory record. */
export function withZipField(zip, field: 'flags' | 'method' | 'size', value) {
  const changed = Buffer.from(zip);
  const [offset, length] = { flags: [8, 2], method: [10, 2], size: [24, 4] }[field];
  changed.writeUIntLE(value, changed.indexOf('PK\x01\x02') + offset, length);
  return changed;
}
