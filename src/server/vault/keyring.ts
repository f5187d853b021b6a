import { randomBytes } from 'node:crypto';
import { dirname, join } from 'node:path';
import { SkillmoatError } from '../../error.ts';
import { exclusively } from '../../files/exclusively.ts';
import { sha256 } from '../../files/hash.ts';
import { readText } from '../../files/read.ts';
import { writeAtomically } from '../../files/write-atomically.ts';
import type { Environment } from '../../settings/context.ts';
import { isRecord, isTextList, parseJson } from '../../text/record.ts';
import { flushFolder } from '../flush-folder.ts';

interface MasterKey {
  /** Names the key in the database without giving it away. */
  id: string;
  secret: Buffer;
}

/** The master keys, which never enter the database. The first is the one in use; the rest open older data. */
export interface Keyring {
  /** The file or variable that they come from. */
  place: string;
  read(): MasterKey[];
  /** Puts a new key first; with `ifEmpty`, only if there is none. Absent where the keys come from the environment. */
  add?(options?: { ifEmpty: boolean }): Promise<void>;
}

/** `SKILLMOAT_KEY` if it is set, else `keys.json` in the data folder. */
export function keyringOf(folder: string, env: Environment): Keyring {
  if (env.SKILLMOAT_KEY) {
    const keys = env.SKILLMOAT_KEY.split(',').map((key) => parseKey(key, 'SKILLMOAT_KEY'));
    return { place: 'SKILLMOAT_KEY', read: () => keys };
  }
  const path = join(folder, 'keys.json');
  const stored = () => {
    const text = readText(path);
    return text === undefined ? [] : parseKeyFile(text, path);
  };
  return {
    place: path,
    read: () => stored().map((key) => parseKey(key, path)),
    add: (options) =>
      exclusively(join(folder, 'claims'), () => {
        if (options?.ifEmpty && stored().length > 0) return;
        const keys = [randomBytes(32).toString('base64'), ...stored()];
        writeAtomically(path, `${JSON.stringify({ version: 1, keys }, null, 2)}\n`, { mode: 0o600 });
        flushFolder(dirname(path));
      }),
  };
}

function parseKeyFile(text: string, path: string): string[] {
  // The parser's own message would quote the keys.
  const file = parseJson(text);
  if (isRecord(file) && file.version === 1 && isTextList(file.keys)) return file.keys;
  throw new SkillmoatError('invalid_key', `${path} is damaged, or a newer Skillmoat wrote it`, {
    hint: 'put your copy of it back, or upgrade Skillmoat',
  });
}

function parseKey(text: string, place: string): MasterKey {
  const secret = Buffer.from(text.trim(), /^[\da-f]{64}$/i.test(text.trim()) ? 'hex' : 'base64');
  if (secret.length !== 32) {
    throw new SkillmoatError('invalid_key', `a key in ${place} is not 32 bytes in base64 or hex`, {
      hint: '`openssl rand -base64 32` makes one',
    });
  }
  return { id: sha256(secret).slice(0, 12), secret };
}
