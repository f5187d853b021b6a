import { hostOf, isAddressUrl, isThisMachine } from '../hosts.ts';
import { matchCommand } from '../patterns.ts';
import type { Family, Program, Reach } from '../program.ts';
import { hasOption, type ParsedOptions, readOptions, valuesOf } from '../shell/options.ts';
import { changesAccess, changesData, destroysData, dropsData } from '../sql.ts';

const scratchName = /(^|[\W_])(test|tests|testing|dev|development|tmp|temp|scratch)([\W_]|$)/i;
const hostSetting = /\b(?:host|server)=(?:tcp:)?([\w.-]+)/i;
const statementOptions = '-c --command -e --execute --eval -q -Q --query';
const attachedPassword = /^-p./;
const mysqlValued = '-e --execute -u --user -P --port -D --database';
const hostOptions = '-h --host';
const postgresValued = '-c --command -d --dbname -U --username -p --port -f --file -v -o -F';

const areAllHere = (addresses: string[]) => addresses.every((address) => isThisMachine(hostOf(address) ?? ''));

function addressesOn(options: ParsedOptions, args: string[]): string[] {
  const inArguments = args.flatMap((arg) => {
    const value = arg.replace(/^--[\w-]+=/, '');
    return isAddressUrl(value) ? value : (!/\b(select|where)\b/i.test(value) && hostSetting.exec(value)?.[1]) || [];
  });
  return [...inArguments, ...valuesOf(options, `${hostOptions} -S`).filter((host) => hostOf(host))];
}

/**
 * A client that takes statements. Rows of a database that is plainly on this machine are the developer's to change, and
 * so is all of one with a name such as `app_test`.
 */
function statementsReach(options: ParsedOptions, args: string[], input: string): Reach {
  const given = valuesOf(options, statementOptions);
  const statements = [...given, input, ...options.operands.filter((operand) => /\s/.test(operand))].join(';\n');
  const addresses = addressesOn(options, args);
  const isLocal = areAllHere(addresses);
  const names = [
    ...args.filter((arg) => !/\s/.test(arg)),
    /\bdatabase\s+(?:if exists\s+)?(\S+)/i.exec(statements)?.[1] ?? '',
  ];
  const isScratch = isLocal && names.some((name) => scratchName.test(name));
  const loses = isLocal && addresses.length > 0 ? dropsData(statements) : destroysData(statements);
  const kind = isScratch
    ? undefined
    : loses
      ? 'delete-data'
      : changesAccess(statements)
        ? 'change-access'
        : !isLocal && (changesData(statements) || hasOption(options, '-f --file'))
          ? 'change-remote'
          : undefined;
  return { addresses, reads: valuesOf(options, '-f --file'), writes: valuesOf(options, '-o'), act: kind && [kind] };
}

/** A tool that is pointed at a database by name, and destroys data when `patterns` match. */
const destroys =
  (patterns?: string) =>
  (options: ParsedOptions, args: string[]): Reach => {
    const addresses = addressesOn(options, args);
    const isScratch = areAllHere(addresses) && args.some((arg) => scratchName.test(arg));
    const match = isScratch ? undefined : matchCommand(patterns, options);
    return { addresses, guessed: true, act: match && ['delete-data', match.words[0]] };
  };

function keyValueReach(options: ParsedOptions, args: string[], input: string): Reach {
  const operands = [...options.operands, ...input.split(/\s+/, 2)].map((word) => word.toLowerCase());
  const patterns = areAllHere(addressesOn(options, args))
    ? 'flushall|flushdb|shutdown'
    : 'flushall|flushdb|shutdown|del|unlink, config set';
  return destroys(patterns)({ ...options, operands }, args);
}

function databaseFile(
  { operands: [file = '', ...statements], flags }: ParsedOptions,
  _: string[],
  input: string,
): Reach {
  const text = [...statements, ...flags.map(([, value]) => value), input].join(';\n');
  return { reads: [file], writes: changesData(text) ? [file] : [], overwrites: destroysData(text) ? [file] : [] };
}

const client = (valued: string): Program => ({ valued: `${valued} ${hostOptions}`, reach: statementsReach });

export const databases: Family = {
  'psql pgcli cockroach usql': client(postgresValued),
  'mysql mariadb mycli': {
    reach(_, all, input) {
      const args = all.filter((arg) => !attachedPassword.test(arg));
      return statementsReach(readOptions(args, `${mysqlValued} ${hostOptions}`), args, input);
    },
  },
  'mongosh mongo': client('--eval -u --username -p --password --port -f --file'),
  'sqlcmd clickhouse-client clickhouse cqlsh cypher-shell snowsql snow trino sqlplus': client(
    `${statementOptions} -S -U -P -d -u --user --password --port`,
  ),
  'sqlite3 duckdb litecli': { valued: '-c -cmd -separator', reach: databaseFile },
  'pg_dump pg_dumpall pg_isready createdb mysqldump mongodump mongoexport pgbench': {
    valued: `${hostOptions} -U -u -d`,
    reach: destroys(),
  },
  'dropdb dropuser': { valued: `${hostOptions} -U -p`, reach: destroys('...') },
  'pg_restore mongorestore mongoimport': { valued: `${hostOptions} -U -d`, reach: destroys('-c|--clean|--drop') },
  mysqladmin: { valued: `${hostOptions} -u -P`, reach: destroys('drop|shutdown') },
  'redis-cli valkey-cli keydb-cli': {
    valued: `${hostOptions} -p -a -n -u --user --pass`,
    reach: keyValueReach,
  },
  bq: {
    reach: ({ operands }, _, input) =>
      operands[0] === 'query' && destroysData([...operands.slice(1), input].join(' '))
        ? { act: ['delete-data', 'query'] }
        : undefined,
    acts: { 'delete-data': 'rm|truncate, load|query|cp --replace', 'change-cloud': 'mk|load|cp|update|insert' },
  },
  'turso pscale neonctl neon atlas': {
    acts: {
      'read-secrets': '... tokens|password create, connection-string',
      'delete-data': '... destroy|delete|reset|clean',
      deploy: 'deploy-request deploy',
    },
  },
  'kafka-topics kafka-topics.sh': { hostOptions: '--bootstrap-server', acts: { 'delete-data': '--delete' } },
  rabbitmqctl: { acts: { 'delete-data': 'reset|force_reset|purge_queue|delete_*' } },

  // Migrating is how a project builds its own database. Wiping it is not.
  prisma: {
    acts: { 'delete-data': 'migrate reset, db push --force-reset|--accept-data-loss', deploy: 'migrate deploy' },
  },
  'rails rake': {
    ordinary: '... RAILS_ENV=test, generate|g|test|routes',
    acts: {
      'delete-data': '... db:drop*|db:reset|db:purge*|db:truncate_all|db:migrate:reset',
      'read-secrets': 'credentials:show',
    },
    tasks: '...',
    builds: true,
  },
  'manage.py django-admin': { acts: { 'delete-data': 'flush|reset_db, migrate * zero' } },
  artisan: {
    ordinary: '--env=testing',
    acts: { 'delete-data': 'migrate:fresh|migrate:reset|migrate:refresh|db:wipe' },
  },
  'alembic flyway liquibase dbmate sqlx diesel sequelize sequelize-cli typeorm knex drizzle-kit goose': {
    asModule: true,
    acts: {
      'delete-data':
        'downgrade base, clean|drop-all|dropAll|db:drop|schema:drop|db:migrate:undo:all|reset, database drop|reset, migrate:rollback --all, push --force',
    },
  },
  dbt: { acts: { deploy: 'run|build|seed --target=prod*|-t=prod*' }, valued: '--target -t' },
};
