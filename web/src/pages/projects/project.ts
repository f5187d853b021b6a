import type { Project } from '../../../../src/protocol/projects.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { useApi } from '../../api/queries.ts';
import { usePathParams } from '../../components/link.tsx';

/** The project that the address names. It is read again now and then, for its runner's status. */
export function useProject() {
  const { projectId } = usePathParams<'projectId'>();
  return useApi('getProject', { params: { projectId } }, { refetchInterval: 5000 });
}

/** @example projectPath(id, 'runs', runId) */
export function projectPath(projectId: string, ...below: string[]): string {
  return `/projects/${[projectId, ...below].map(encodeURIComponent).join('/')}`;
}

export function operates({ role }: Project): boolean {
  return role === 'operator';
}

export function defaultProfileOf({ defaultProfile, runner }: Project): string | undefined {
  return defaultProfile ?? runner?.defaultProfile ?? undefined;
}

/** Options for a select. `kept` is a stored value, which stays on offer so that saving a form does not change it. */
export function namedChoices(names: readonly string[], kept?: string | null): [string, string][] {
  return [...new Set(kept ? [...names, kept] : names)].map((name) => [name, oneLine(name, 80)]);
}

export function profileChoices(runner: Project['runner'] | undefined, kept?: string | null) {
  return namedChoices(runner?.profiles.map(({ name }) => name) ?? [], kept);
}
