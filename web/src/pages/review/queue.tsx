import { useQuery } from '@tanstack/react-query';
import { allPages } from '../../../../src/protocol/paging.ts';
import { api } from '../../api/client.ts';

/** The pending versions, oldest first, so that a new one never takes the place of the one being read. */
export function useQueue() {
  return useQuery({
    queryKey: ['queue'],
    queryFn: async () =>
      (await allPages((paging) => api.listScans({ query: { ...paging, status: 'pending' } }))).reverse(),
  });
}

export function QueueCount() {
  const waiting = useQueue().data?.length;
  return !!waiting && <span className="count">{waiting}</span>;
}
