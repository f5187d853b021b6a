import '../projects/projects.css';
import { useSession } from '../../api/session.ts';
import { Select } from '../../components/form.tsx';
import { useSearchValues, useSetSearch } from '../../components/link.tsx';
import { useMemberChoices, useProjectChoices } from '../projects/choices.ts';

interface FilterProps {
  /** The value in the address that it edits. */
  name: string;
  label: string;
  /** The option that filters nothing. */
  any: string;
  choices: [string, string][];
}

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

export function ProjectFilter() {
  return <Filter name="project" label="Project" any="All projects" choices={useProjectChoices() ?? []} />;
}

export function PersonFilter() {
  const { id } = useSession().me!;
  const others = useMemberChoices()?.filter(([userId]) => userId !== id) ?? [];
  return <Filter name="user" label="Started by" any="By anyone" choices={[[id, 'By you'], ...others]} />;
}
