import { Lock } from 'lucide-react';
import { Empty } from '../../components/states.tsx';

export function OperatorsOnly() {
  return (
    <Empty icon={Lock} title="Only an operator may find and inspect skills">
      An admin can make you one in this project's settings.
    </Empty>
  );
}
