import { posix } from 'node:path';
import { runCaps } from '../protocol/run.ts';
import type { SchemaField } from '../skill/manifest/schema.ts';
import { matchesWildcard } from '../text/wildcard.ts';
import type { RunRecord } from './record.ts';

type ExpectedFile = RunRecord['expectedFiles'][number];

const looksLikePath = /^\S*\/\S*$|\.[a-z*]\w{0,7}$/i;

/**
 * The fields of `output-schema` that stand for files. One gets its pattern from the argument of the same name, or from
 * a path that the author wrote in it, where `{name}` is anything. `path: string` expects a file without saying which.
 */
export function expectFiles(schema: readonly SchemaField[] = [], values: Record<string, string>): ExpectedFile[] {
  return schema
    .flatMap((field) => {
      const given = Object.hasOwn(values, field.name) ? values[field.name] : undefined;
      const written = [given, field.default, field.type, field.name].find(
        (text) => text && text.length < 1000 && looksLikePath.test(text),
      );
      if (!written && !/path|file/i.test(`${field.name} ${field.type}`)) return [];
      const pattern = written ? posix.normalize(written.replace(/\{[^}]*\}/g, '*')).replace(/^\//, '') : null;
      return [{ name: field.name.slice(0, runCaps.line), pattern, files: [] }];
    })
    .slice(0, 50);
}

/** Marks the changed files that were expected. Without a pattern, those are the ones that the report names, else all. */
export function markExpected(expected: readonly ExpectedFile[], written: string[], report: string): ExpectedFile[] {
  return expected.map(({ name, pattern }) => {
    const matching = written.filter((path) =>
      pattern ? matchesWildcard(pattern.replace(/\/$/, '/*'), path) : report.includes(path),
    );
    return {
      name,
      pattern,
      files: (pattern || matching.length > 0 ? matching : written).slice(0, runCaps.changedFiles),
    };
  });
}
