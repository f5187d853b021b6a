import './automation.css';
import { useState } from 'react';
import type { Project } from '../../../../src/protocol/projects.ts';
import { scheduleSchema, type Schedule } from '../../../../src/protocol/schedules.ts';
import { useApi } from '../../api/queries.ts';
import { SelectField, TextField, type Values } from '../../components/form.tsx';
import { refusalText } from '../../components/refusal-text.ts';
import { Prose } from '../../components/wording.tsx';
import { ownTimeZone, TimeZoneField } from '../costs/time-zone-field.tsx';
import { RunFields, runRequestOf } from '../runs/run-fields.tsx';

export function ScheduleFields({ project, schedule }: { project: Project; schedule?: Schedule }) {
  const [cron, setCron] = useState(schedule?.cron ?? '0 9 * * 1-5');
  const [timeZone, setTimeZone] = useState(schedule?.timeZone ?? ownTimeZone);
  return (
    <>
      <TextField label="Name" name="name" defaultValue={schedule?.name} maxLength={100} autoComplete="off" required />
      <div className="field-row">
        <TextField
          label="Cron"
          hint="Minute, hour, day, month, weekday."
          name="cron"
          className="mono"
          value={cron}
          onChange={({ target }) => setCron(target.value)}
          maxLength={200}
          spellCheck={false}
          required
        />
        <TimeZoneField zone={schedule?.timeZone} onChange={({ target }) => setTimeZone(target.value)} />
        <SelectField
          label="Missed runs"
          name="missed"
          choices={{ skip: 'Skip them', 'catch-up': 'Catch up once' }}
          defaultValue={schedule?.missed}
        />
      </div>
      <NextTimes cron={cron.trim()} timeZone={timeZone} />
      <RunFields project={project} request={schedule?.run} />
    </>
  );
}

export function scheduleTermsOf(values: Values) {
  const { text } = values;
  return {
    name: text('name').trim(),
    cron: text('cron').trim(),
    timeZone: text('timeZone'),
    missed: scheduleSchema.shape.missed.parse(text('missed')),
    run: runRequestOf(values),
  };
}

function NextTimes(query: { cron: string; timeZone: string }) {
  const { data, error } = useApi('previewSchedule', { query }, { enabled: query.cron !== '' });
  const { timeZone } = query;
  const format = new Intl.DateTimeFormat(undefined, {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    hour: 'numeric',
    minute: '2-digit',
    timeZone,
  });
  return (
    <p className="next-times" role="status" data-tone={error ? 'warning' : 'neutral'}>
      {error && <Prose text={refusalText(error)} />}
      {data &&
        `Next: ${data.times
          .slice(0, 3)
          .map((time) => format.format(new Date(time)))
          .join('; ')}`}
    </p>
  );
}
