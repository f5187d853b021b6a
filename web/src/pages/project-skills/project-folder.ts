import { agentTable } from '../../../../src/agents/table.ts';

/** Where an agent reads a project's skills. Several agents share one folder. */
export const projectFolderOf = (agent: string) => agentTable.find(([id]) => id === agent)![2];
