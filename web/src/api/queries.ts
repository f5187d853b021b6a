import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from '@tanstack/react-query';
import type { Client } from '../../../src/protocol/client.ts';
import type { Page } from '../../../src/protocol/paging.ts';
import { announce } from '../components/toasts.tsx';
import { api, queryClient } from './client.ts';

type Request<Name extends keyof Client> = NonNullable<Parameters<Client[Name]>[0]>;
type Answer<Name extends keyof Client> = Awaited<ReturnType<Client[Name]>>;
type ListName = { [Name in keyof Client]: Answer<Name> extends Page<unknown> ? Name : never }[keyof Client];

interface ReadOptions {
  enabled?: boolean;
  refetchInterval?: number | false;
  /** `static` is for an answer that is never read again, not even after a change. */
  staleTime?: number | 'static';
}

interface AnswerOptions<Data> extends ReadOptions {
  /** An answer for which this holds is read again every second. */
  isPending?: (answer: Data) => boolean;
}

interface PagesOptions extends ReadOptions {
  /** How many rows the first page has, where that is fewer than the later ones. */
  firstLimit?: number;
}

/** @example const skill = useApi('getSkill', { params: { name } }); */
export function useApi<Name extends keyof Client>(
  name: Name,
  request: Request<Name>,
  { isPending, refetchInterval, ...options }: AnswerOptions<Answer<Name>> = {},
) {
  return useQuery({
    queryKey: [name, request],
    queryFn: ({ signal }) => call(name, { ...request, signal }),
    refetchInterval: ({ state: { data } }) => (data && isPending?.(data) ? 1000 : refetchInterval),
    ...options,
  });
}

/**
 * A paged list, for `PagedTable`. The old rows stay while those for a new filter load.
 *
 * @example const tokens = usePages('listTokens', { query: { owner: 'everyone' } });
 */
export function usePages<Name extends ListName>(
  name: Name,
  request: Request<Name>,
  { firstLimit, ...options }: PagesOptions = {},
) {
  const { query } = request as { query?: object };
  const pageAfter = (cursor?: string) => ({ ...query, cursor, ...(!cursor && firstLimit && { limit: firstLimit }) });
  return useInfiniteQuery({
    queryKey: [name, request, 'pages'],
    queryFn: ({ signal, pageParam }) => call(name, { ...request, query: pageAfter(pageParam), signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (last) => (last as Page<unknown>).next,
    placeholderData: keepPreviousData,
    ...options,
  });
}

export interface ChangeOptions<Result> {
  /** What to announce when it has worked. */
  done?: string | ((result: Result) => string);
  onDone?: (result: Result) => void;
}

/** Something that changes the server's state. All that is on screen is read again after it. */
export function useChange<Result, Input = void>(
  action: (input: Input) => Promise<Result>,
  { done, onDone }: ChangeOptions<Result> = {},
) {
  return useMutation({
    mutationFn: action,
    onSuccess: async (result) => {
      onDone?.(result);
      await queryClient.invalidateQueries();
      if (done) announce(typeof done === 'string' ? done : done(result));
    },
  });
}

function call<Name extends keyof Client>(name: Name, request: object): Promise<Answer<Name>> {
  return (api[name] as (request: object) => Promise<Answer<Name>>)(request);
}
