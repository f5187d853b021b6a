import type { ComponentProps } from 'react';
import { SelectField } from '../../components/form.tsx';
import { namedChoices } from '../projects/project.ts';

export const ownTimeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function TimeZoneField({ zone = ownTimeZone, ...props }: { zone?: string } & ComponentProps<'select'>) {
  const choices = namedChoices(['UTC', ...Intl.supportedValuesOf('timeZone')], zone);
  return <SelectField label="Time zone" name="timeZone" choices={choices} defaultValue={zone} {...props} />;
}
