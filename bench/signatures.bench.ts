// npm run bench -- signatures
// Times sign, verify, add and sbom on one skill and on 200, unsigned and with each kind of signature.
import { rmSync } from 'node:fs';
import { authorityIn } from '../test/signatures/authority.ts';
import { skillText } from '../test/support/files.ts';
import { createMachine } from '../test/support/machine.ts';
import { programs } from '../test/support/programs.ts';
import { median, printHardware, printTable, timeProgram } from './measure.ts';

const rounds = 3;
const machine = createMachine();
const keys = authorityIn(`${machine.root}/keys`);
keys.certify('root', 'authority');
keys.certify('releases', 'signer', { issuer: 'root' });
keys.key('bare');
const kinds = {
  unsigned: undefined,
  certificate: ['--key', keys.path('releases.key'), '--certificate', keys.path('releases.pem')],
  'unknown bare key': ['--key', keys.path('bare.key')],
};

function time(args, before = () => {}) {
  const options = { cwd: machine.project.path, env: machine.env, codes: args[0] === 'verify' ? [0, 3] : [0] };
  const once = () => (before(), timeProgram([process.execPath, programs.skillmoat, ...args], options).ms);
  once();
  return median(Array.from({ length: rounds }, once));
}

const empty = () => {
  for (const name of ['.claude', 'skills-lock.json'])
    rmSync(machine.project.join(name), { recursive: true, force: true });
};
const rows = [1, 200].flatMap((count) =>
  Object.entries(kinds).map(([kind, key], index) => {
    const names = Array.from({ length: count }, (_, number) => `skill-${number}`);
    const files = Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, skillText(name)]));
    const { path } = machine.folder(`source-${count}-${index}`, files);
    return [
      count,
      kind,
      key && time(['sign', path, ...key]),
      time(['verify', path, '--root', keys.path('root.pem')]),
      time(['add', path, '-a', 'claude-code', '-y'], empty),
      time(['sbom']),
    ];
  }),
);
printHardware();
printTable([['skills', 'signature', 'sign ms', 'verify ms', 'add ms', 'sbom ms'], ...rows]);
machine.dispose();
