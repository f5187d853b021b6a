import { useLinkProps, useNavigate, useParams, useSearch } from '@tanstack/react-router';
import type { ComponentProps } from 'react';

/** The part of the address after `?`. An empty value is left out. */
export type SearchValues = Record<string, string | number | undefined>;

interface LinkProps extends ComponentProps<'a'> {
  /** Without it the link stays on this page, and `search` changes only the values that it names. */
  to?: string;
  search?: SearchValues;
  current?: boolean;
}

export function Link({ to, search = {}, current, ...props }: LinkProps) {
  const now = useSearchValues();
  const { href, onClick } = useLinkProps({
    to: to ?? '.',
    search: asText(to ? search : { ...now, ...search }),
    resetScroll: to !== undefined,
  });
  return <a {...props} href={href} onClick={onClick} aria-current={current ? 'page' : undefined} />;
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
