import { readFileSync, writeSync } from 'node:fs';
import type { ActivateRequest, ListRequest } from '../../mod/hooks/messages.ts';
import { messageOf, unless } from '../error.ts';
import { createContext } from '../settings/context.ts';
import { listBridged } from './listing.ts';

/** The mod has no Node of its own, so it runs this: one request on standard input, one answer on standard output. */
async function answer(): Promise<unknown> {
  const request = JSON.parse(readFileSync(0, 'utf8')) as ListRequest | ActivateRequest;
  if (request.type === 'list') return listBridged(createContext(), request);
  return (await import('./activate.ts')).activateBridged(createContext(), request);
}

/** Node's stream takes long to load, so it is left what a full pipe does not take. */
function reply(result: unknown): void {
  const bytes = Buffer.from(JSON.stringify(result));
  const written = unless(['EAGAIN'], () => writeSync(1, bytes)) ?? 0;
  if (written < bytes.length) process.stdout.write(bytes.subarray(written));
}

answer().then(reply, (error: unknown) => {
  process.stderr.write(messageOf(error));
  process.exitCode = 1;
});
