import { Select } from './form.tsx';
import { useSearchValues, useSetSearch } from './link.tsx';

interface FilterProps {
  /** The value in the address that it edits. */
  name: string;
  label: string;
  /** The option that filters nothing. */
  any: string;
  choices: [string, string][];
}

/** A select whose value lives in the address. */
export function Filter({ name, label, any, choices }: FilterProps) {
  const setSearch = useSetSearch();
  return (
    <Select
      aria-label={label}
      choices={[['', any], ...choices]}
      value={useSearchValues()[name] ?? ''}
      onChange={({ target }) => setSearch({ [name]: target.value })}
    />
  );
}
