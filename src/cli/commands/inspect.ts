import { resolve } from 'node:path';
import { usageError } from '../../error.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import { inspect, inspectFile } from '../../review/inspect.ts';
import { defineCommand } from '../command.ts';
import { json, offline } from '../options.ts';
import { tell } from '../terminal/output.ts';
import { fileView, inspectionsView } from '../views/inspect.ts';

export const command = defineCommand({
  usage: 'SOURCE',
  details: 'It installs nothing, and exits 0 whatever the verdict. Use `scan` to fail a build.',
  options: {
    skill: { type: 'list', short: 's', value: 'NAME', help: 'Skills to show; by default all' },
    plugin: { type: 'text', value: 'NAME', help: 'Show a whole plugin instead' },
    fullDepth: { type: 'switch', help: 'Also show skills outside the usual folders' },
    file: { type: 'text', value: 'PATH', help: "Print one of the skill's files, with hidden content made visible" },
    html: { type: 'text', value: 'FILE', help: 'Also write a self-contained HTML review' },
    offline,
    json,
  },
  async run({ context, args, flags }) {
    const options = { source: args[0]!, skills: flags.skill, plugin: flags.plugin, fullDepth: flags.fullDepth };
    if (flags.file !== undefined && flags.html !== undefined)
      throw usageError('--file and --html cannot be used together');
    if (flags.file !== undefined) return inspectFile(context, options, flags.file);
    const inspections = await inspect(context, options);
    if (flags.html !== undefined) {
      const { reviewPage } = await import('../../review/page/review-page.ts');
      writeAtomically(resolve(context.cwd, flags.html), await reviewPage(inspections));
      tell(`Wrote the review to ${flags.html}`);
    }
    return inspections;
  },
  view: (data) => (Array.isArray(data) ? inspectionsView(data) : fileView(data)),
  json: (data) => (Array.isArray(data) ? data.map((inspection) => ({ ...inspection, bundle: undefined })) : data),
});
