import { bridgeOn } from '../../bridge/setup.ts';
import { doctor } from '../../doctor/doctor.ts';
import { defineCommand } from '../command.ts';
import { json, offline } from '../options.ts';
import { doctorView } from '../views/doctor.ts';

export const command = defineCommand({
  details:
    '--fix restores missing skills at their pinned commit, deletes dead links into .agents/skills, scans what has ' +
    "not been scanned, and renews the guard's and the bridge's copies of Skillmoat. It edits no skill and approves nothing.",
  options: {
    fix: { type: 'switch', help: 'Make the safe repairs' },
    all: { type: 'switch', help: 'Show every problem, not the first few of each kind' },
    offline,
    json,
  },
  run: ({ context, flags }) => doctor(context, { fix: flags.fix, renewBridge: () => bridgeOn(context) }),
  view: (diagnosis, { flags }) => doctorView(diagnosis, flags.all),
});
