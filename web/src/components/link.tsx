import { useLocation, useNavigate, useParams, useRouter, useSearch } from '@tanstack/react-router';
import type { ComponentProps, MouseEvent } from 'react';

/** The part of the address after `?`. An empty value is left out. */
export type SearchValues = Record<string, string | number | undefined>;

interface LinkProps extends ComponentProps<'a'> {
  /** Without it the link stays on this page, and `search` changes only the values that it names. */
  to?: string;
  search?: SearchValues;
  current?: boolean;
}

/** Not the router's own link, which matches its address against every route each time that it is drawn. */
export function Link({ to, search = {}, current, ...props }: LinkProps) {
  const router = useRouter();
  const here = useLocation({ select: (location) => (to ? undefined : location) });
  const href = (to ?? here!.pathname) + searchText({ ...(here?.search as SearchValues), ...search });
  const follow = (event: MouseEvent) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    void router.navigate({ href, resetScroll: to !== undefined });
  };
  return <a {...props} href={href} onClick={follow} aria-current={current ? 'page' : undefined} />;
}

/** @example searchText({ q: 'pdf', view: '' }) // '?q=pdf' */
export function searchText(values: SearchValues): string {
  const search = new URLSearchParams(
    Object.entries(asText(values)).filter((pair): pair is [string, string] => !!pair[1]),
  );
  return search.size > 0 ? `?${search.toString()}` : '';
}

export function useSearchValues(): Record<string, string | undefined> {
  return useSearch({ strict: false });
}

/** Returns a function that changes the named values in the address, with no new entry in the history. */
export function useSetSearch(): (values: SearchValues) => void {
  const navigate = useNavigate();
  return (values) =>
    void navigate({
      to: '.',
      search: (now: SearchValues) => asText({ ...now, ...values }),
      replace: true,
      resetScroll: false,
    });
}

/** @example const { name } = usePathParams<'name'>(); */
export function usePathParams<Name extends string>(): Record<Name, string> {
  return useParams({ strict: false });
}

/** A search value that must be one of a few, or `undefined` if it is none of them. */
export function oneOf<const Choice extends string>(choices: readonly Choice[], value: string | undefined) {
  return choices.find((choice) => choice === value);
}

/** A search value that counts from 1, or `undefined` if it is anything else. */
export function counted(value: string | undefined): number | undefined {
  return /^[1-9]\d{0,8}$/.test(value ?? '') ? Number(value) : undefined;
}

function asText(values: SearchValues) {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, value?.toString()]));
}
