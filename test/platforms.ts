/** What some tests cannot do without, and the systems that lack it. */
export const facilities = {
  bubblewrap: { lacking: ['darwin', 'win32'], reason: 'It needs bubblewrap, /proc or a mounted disk of Linux' },
  runs: { lacking: ['win32'], reason: 'Runs, evaluations and the sandbox are not made for Windows' },
  tmux: { lacking: ['win32'], reason: 'It drives a terminal through tmux' },
  postgres: { lacking: ['win32'], reason: 'It starts PostgreSQL, which refuses an administrator on Windows' },
  firefox: { lacking: ['win32'], reason: 'It finds Firefox on PATH by its POSIX name' },
  fileModes: { lacking: ['win32'], reason: 'Files on Windows have no execute bit and no modes' },
  userIds: { lacking: ['win32'], reason: 'It needs a numeric user id' },
  signals: { lacking: ['win32'], reason: 'It sends a signal that a program handles, or makes a named pipe' },
  posixShell: { lacking: ['win32'], reason: 'It has a POSIX shell start a line or script. See test/windows' },
};

export type Facility = keyof typeof facilities;

export const lacks = (facility: Facility) => facilities[facility].lacking.includes(process.platform);

/** The files that need one from their start, or in every test. Elsewhere a single test calls `skipWithout`. */
const wholeFiles: Partial<Record<Facility, string[]>> = {
  bubblewrap: ['agents/managed', 'agents/copilot-no-sandbox', 'run/neighbours', 'runner/enclosure'],
  runs: ['guard/exec', 'package/installed'],
  postgres: ['server/replicas', 'web/deployed'],
  fileModes: ['install/across-systems'],
  posixShell: ['docs/examples', 'settings/process-identity'],
  firefox: ['web/firefox'],
};

/** The test files to leave out on this system, from the repository's root. */
export const filesThatCannotRun = Object.keys(wholeFiles)
  .filter(lacks)
  .flatMap((facility) => wholeFiles[facility].map((name) => `test/${name}.test.ts`));
