import { useQuery } from '@tanstack/react-query';
import { allPages } from '../../../../src/protocol/all-pages.ts';
import { oneLine } from '../../../../src/text/printable.ts';
import { api } from '../../api/client.ts';
import { useSession } from '../../api/session.ts';

/** Each of the person's projects as an option for a select; `undefined` until they have been read. */
export function useProjectChoices(): [string, string][] | undefined {
  const { data } = useQuery({
    queryKey: ['all projects'],
    queryFn: () => allPages((query) => api.listProjects({ query })),
  });
  return data?.map(({ id, name }) => [id, oneLine(name, 60)]);
}

/** Each active member as an option for a select. Only an admin may list them. */
export function useMemberChoices(): [string, string][] | undefined {
  const { data } = useQuery({
    queryKey: ['all members'],
    queryFn: () => allPages((query) => api.listMembers({ query })),
    enabled: useSession().isAdmin,
  });
  return data?.filter(({ disabled }) => !disabled).map(({ id, email }) => [id, email]);
}
