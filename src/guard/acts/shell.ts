// All that needs the shell reader and the table of programs. The hook loads it only for a shell line.
export { commandsOf } from './scripts.ts';
export { mayTypeCode } from './session-input.ts';
export { readCall } from './shell-line.ts';
