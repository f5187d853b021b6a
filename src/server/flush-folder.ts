import { closeSync, fsyncSync, openSync } from 'node:fs';

/** Makes a rename in the folder outlast a power cut. */
export function flushFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
