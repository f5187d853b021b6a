import type { Hello } from '../../protocol/link/messages.ts';

export type RunnerFacts = Omit<Hello, 'type' | 'linkVersion' | 'runs' | 'places'>;

declare module '../database/database.ts' {
  interface Tables {
    runners: {
      id: string;
      name: string;
      hash: string;
      builtIn: Flag;
      /** Its socket, on whichever replica. That replica keeps `seenAt` fresh. */
      connectionId: string | null;
      seenAt: string | null;
      createdAt: string;
      /** `RunnerFacts`. */
      facts: string | null;
    };
    pairingCodes: { hash: string; name: string | null; createdBy: string; expiresAt: string };
  }
}
