// Preloaded into the command under test. FAULT is `kill:N` or `CODE:N`: the Nth change to the disk kills the process, or
// fails with that error code. `full:N` fails every write of data from the Nth change on. FAULT_COUNT names a file for the total.
const fs = require('node:fs');

const [fault, at] = (process.env.FAULT ?? '').split(':');
const { writeFileSync } = fs;
let [changes, depth] = [0, 0];

for (const name of [
  'writeFileSync',
  'mkdirSync',
  'renameSync',
  'symlinkSync',
  'rmSync',
  'rmdirSync',
  'cpSync',
  'appendFileSync',
]) {
  const original = fs[name];
  const takesSpace = /write|append|symlink|cp/.test(name);
  fs[name] = (...args) => {
    const now = depth === 0 && ++changes === Number(at);
    if (now && fault === 'kill') {
      if (name === 'writeFileSync') original(args[0], args[1].slice(0, args[1].length / 2));
      process.kill(process.pid, 'SIGKILL');
    }
    if (fault === 'full' ? takesSpace && changes >= Number(at) : now) {
      const code = fault === 'full' ? 'ENOSPC' : fault;
      throw Object.assign(new Error(`${code}: injected, ${name} '${args[0]}'`), { code });
    }
    depth++;
    try {
      return original(...args);
    } finally {
      depth--;
    }
  };
}
if (process.env.FAULT_COUNT) process.on('exit', () => writeFileSync(process.env.FAULT_COUNT, String(changes)));
