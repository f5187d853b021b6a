import type { ProjectRole, TeamRole } from '../../protocol/members.ts';

type LinkKind = 'first-admin' | 'invitation' | 'password';

/** The columns that roles need. `projects/tables.ts` adds the rest. */
export interface ProjectTable {
  id: string;
  name: string;
  createdAt: string;
}

declare module '../database/database.ts' {
  interface Tables {
    users: {
      id: string;
      email: string;
      name: string;
      emailVerified: Flag;
      image: string | null;
      role: TeamRole;
      disabled: Flag;
      createdAt: string;
      updatedAt: string;
    };
    links: {
      id: string;
      hash: string;
      kind: LinkKind;
      email: string | null;
      role: TeamRole;
      createdBy: string | null;
      createdAt: string;
      expiresAt: string;
    };
    projects: ProjectTable;
    projectMembers: { projectId: string; userId: string; role: ProjectRole };
  }
}
