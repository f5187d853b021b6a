const quotedOrComment = /'[^']{0,2000}'|--\s[^\n]*/g;
const dropping =
  /\b(drop\s+(database|schema|table|keyspace|owned|column|user|role|materialized)|truncate\s+[\w"`])|\bdelete\s+from\s+\S+\s*(;|$)|\bdetach\s+delete\b/i;
const overwriting = /\b(delete\s+from|update\s+\S+\s+set|replace\s+into|alter\s+table\s+\S+\s+(drop|rename))\b/i;
const documentDropping = /\.(drop|dropDatabase|dropAllUsers)\s?\(|\.(deleteMany|remove)\s?\(\s?\{\s?\}/;
const documentOverwriting = /\.(deleteMany|deleteOne|remove|updateMany|updateOne|replaceOne|bulkWrite)\s?\(/;
const granting = /(^|[;\n])\s*(grant\s|revoke\s|(create|alter)\s+(user|role)\b)|\.(createUser|grantRolesToUser)\s?\(/i;
const changing = /\b(insert\s+into|create\s|alter\s|drop\s|vacuum\b)/i;

const withoutText = (statements: string) => statements.replace(quotedOrComment, "''");

/** Whether statements, in SQL or MongoDB's shell, do away with whole tables or databases. */
export function dropsData(statements: string): boolean {
  return dropping.test(withoutText(statements)) || documentDropping.test(statements);
}

/** Whether they drop, delete or overwrite anything. */
export function destroysData(statements: string): boolean {
  return dropsData(statements) || overwriting.test(withoutText(statements)) || documentOverwriting.test(statements);
}

export function changesAccess(statements: string): boolean {
  return granting.test(withoutText(statements));
}

export function changesData(statements: string): boolean {
  return destroysData(statements) || changing.test(withoutText(statements));
}
