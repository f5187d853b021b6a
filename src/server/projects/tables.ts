import type { Generated, Selectable } from 'kysely';
import type { PermissionMode } from '../../protocol/run.ts';
import type { Tables } from '../database/database.ts';

declare module '../members/tables.ts' {
  interface ProjectTable {
    runnerId: string | null;
    path: Generated<string>;
    base: Generated<string>;
    github: string | null;
    defaultProfile: string | null;
    permissionMode: Generated<PermissionMode>;
    webhookSecret: Uint8Array | null;
  }
}

export type ProjectRow = Selectable<Tables['projects']>;
