import './projects.css';
import { useSession } from '../../api/session.ts';
import { Filter } from '../../components/filter.tsx';
import { useMemberChoices, useProjectChoices } from './choices.ts';

export function ProjectFilter() {
  return <Filter name="project" label="Project" any="All projects" choices={useProjectChoices() ?? []} />;
}

export function PersonFilter() {
  const { id } = useSession().me!;
  const others = useMemberChoices()?.filter(([userId]) => userId !== id) ?? [];
  return <Filter name="user" label="Started by" any="By anyone" choices={[[id, 'By you'], ...others]} />;
}
