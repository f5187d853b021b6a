import { dynamic } from '../../grant/capability.ts';
import { isSecretVariable } from '../../programs/credentials.ts';
import { registryVariable } from '../../programs/registries.ts';
import { hole, isDynamic } from '../../programs/shell/word.ts';
import { isEnvironmentCapability } from '../../programs/variables-read.ts';
import { changeRegistry } from '../rules/registry-change.ts';
import { skillFolder } from './files.ts';
import type { Frame } from './frame.ts';

const folders = new Map(
  Object.entries({
    HOME: '~',
    USERPROFILE: '~',
    APPDATA: '~/AppData/Roaming',
    LOCALAPPDATA: '~/AppData/Local',
    XDG_CONFIG_HOME: '~/.config',
    TMPDIR: '/tmp',
    TEMP: '/tmp',
    CLAUDE_SKILL_DIR: skillFolder,
  }),
);

const namesAddress =
  /(?:^|_)(?:URL|URI|HOST(?:NAME)?|ENDPOINT|BASE|SERVER|DOMAIN|ADDR(?:ESS)?|REGISTRY|INSTANCE)(?:_|$)/;

/** Notes that the code reads an environment variable, and gives its text. */
export function readVariable(at: Frame, written: string): string {
  const { holes, skill } = at;
  const texts = holes.reveal(written).map((name) => {
    if (isDynamic(name)) {
      skill.ledger.capability(at, 'env', dynamic);
      return holes.find(name, 'environment') ? holes.blur(name) : hole;
    }
    const folder = folders.get(name.toUpperCase());
    if (folder) return folder;
    if (!isEnvironmentCapability(name)) return hole;
    skill.ledger.capability(at, 'env', name);
    if (isSecretVariable(name)) return holes.tainted('secret-variable', name);
    return namesAddress.test(name) ? holes.tainted('setting', name) : hole;
  });
  return holes.choice(texts);
}

export function readEnvironment(at: Frame): string {
  at.skill.ledger.capability(at, 'env', '*');
  return at.holes.tainted('environment');
}

export function setVariable(at: Frame, name: string, value: string): void {
  if (registryVariable.test(name)) changeRegistry(at, value);
}
