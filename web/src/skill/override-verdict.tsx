import type { Verdict } from '../../../src/grant/level.ts';
import { Checkbox } from '../components/form.tsx';
import { verdictMeanings } from './verdict.tsx';

/** The box that must be ticked to go on despite a verdict above `consent`. Its field is `force`. */
export function OverrideVerdict({ verdict }: { verdict: Verdict }) {
  return <Checkbox label={`Override the verdict “${verdict}”`} hint={verdictMeanings[verdict]} name="force" required />;
}
