import { readFileSync } from 'node:fs';
import type { ActivateRequest, ListRequest } from '../../mod/hooks/messages.ts';
import { messageOf } from '../error.ts';
import { createContext } from '../settings/context.ts';
import { listBridged } from './listing.ts';

/** The mod has no Node of its own, so it runs this: one request on standard input, one answer on standard output. */
async function answer(): Promise<unknown> {
  const request = JSON.parse(readFileSync(0, 'utf8')) as ListRequest | ActivateRequest;
  if (request.type === 'list') return listBridged(createContext(), request);
  return (await import('./activate.ts')).activateBridged(createContext(), request);
}

answer().then(
  (result) => process.stdout.write(JSON.stringify(result)),
  (error: unknown) => {
    process.stderr.write(messageOf(error));
    process.exitCode = 1;
  },
);
