import { useQuery } from '@tanstack/react-query';
import { allPages } from '../../../../src/protocol/all-pages.ts';
import { api } from '../../api/client.ts';
import { useApi } from '../../api/queries.ts';

/** The pending versions, oldest first, so that a new one never takes the place of the one being read. */
export function useQueue() {
  return useQuery({
    queryKey: ['queue'],
    queryFn: async () =>
      (await allPages((paging) => api.listScans({ query: { ...paging, status: 'pending' } }))).reverse(),
  });
}

/** It is on every page, so it reads only the start of the queue. */
export function QueueCount() {
  const { data } = useApi('listScans', { query: { status: 'pending', limit: 99 } });
  return (
    !!data?.items.length && (
      <span className="count">
        {data.items.length}
        {data.next && '+'}
      </span>
    )
  );
}
