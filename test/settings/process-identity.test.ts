import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { isRunning, processIdentity } from '../../src/files/process-identity.ts';

it('tells a reused process id by `ps`, where there is no /proc', async () => {
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'darwin' });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: platform }));
  const child = spawn('cat');
  const identity = processIdentity(child.pid);
  expect([isRunning(identity), isRunning(`${child.pid}.10000001999`)]).toEqual([true, false]);
  child.kill();
  await once(child, 'exit');
  expect(isRunning(identity)).toBe(false);
});
