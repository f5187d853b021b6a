import { findProgram } from '../../../files/find-program.ts';
import type { Environment } from '../../../settings/context.ts';

/** Every machine that runs an agent's shell has these. */
const unremarkable = new Set(
  (
    'awk basename bash cat cd chmod cp cut date diff dirname echo env find grep head kill ln ls mkdir mktemp mv printf ps ' +
    'pwd rm sed sh sleep sort tail tar tee test touch tr uname uniq wc which xargs'
  ).split(' '),
);

/** A skill calls these only on their own system, and no other can get them. */
const partOfSystem = new Set(
  Object.values({
    windows:
      'start cmd powershell py pyw icacls cacls takeown attrib taskkill tasklist where findstr reg setx sc schtasks wmic ' +
      'netsh ipconfig certutil robocopy xcopy mklink msiexec rundll32 explorer clip chcp wsl wslpath wslview cygpath ' +
      'choco winget scoop',
    macos:
      'open osascript pbcopy pbpaste launchctl defaults plutil security sips qlmanage screencapture scutil dscacheutil ' +
      'diskutil hdiutil tmutil mdfind mdls sw_vers system_profiler networksetup caffeinate textutil codesign xattr ' +
      'xcrun xcodebuild xcode-select say afplay ditto brew',
    linux: 'sudo xdg-open apt apt-get dpkg dnf yum rpm zypper pacman apk snap flatpak systemctl journalctl service',
  }).flatMap((names) => names.split(' ')),
);

/** Names of one program. */
const sameProgram = [
  'python python3',
  'pip pip3',
  'soffice libreoffice',
  'magick convert',
  'timeout gtimeout',
  'sed gsed',
  'chromium chromium-browser chrome google-chrome google-chrome-stable',
].map((names) => names.split(' '));

type Packages = [debian: string | undefined, homebrew: string];

/** Well-known programs, by the packages that hold them. The package of any other is not guessed. */
const packages: [programs: string, ...Packages][] = [
  ['pdftotext pdftoppm pdfimages pdfinfo pdftocairo', 'poppler-utils', 'poppler'],
  ['soffice libreoffice', 'libreoffice', 'libreoffice'],
  ['magick convert mogrify identify montage', 'imagemagick', 'imagemagick'],
  ['ffmpeg ffprobe', 'ffmpeg', 'ffmpeg'],
  ['tesseract', 'tesseract-ocr', 'tesseract'],
  ['pdftk', 'pdftk-java', 'pdftk-java'],
  ['python python3', 'python3', 'python'],
  ['pip pip3', 'python3-pip', 'python'],
  ['npm npx', 'npm', 'node'],
  ['rg', 'ripgrep', 'ripgrep'],
  ['dot', 'graphviz', 'graphviz'],
  ['gs', 'ghostscript', 'ghostscript'],
  ['go', 'golang', 'go'],
  ['cargo rustc', 'cargo', 'rust'],
  ['psql', 'postgresql-client', 'libpq'],
  ['sqlite3', 'sqlite3', 'sqlite'],
  ['uv uvx', undefined, 'uv'],
  ['chromium chromium-browser chrome google-chrome google-chrome-stable', 'chromium', 'google-chrome'],
  ['dig nslookup', 'dnsutils', 'bind'],
  ['aws', 'awscli', 'awscli'],
  ['az', undefined, 'azure-cli'],
  ...'qpdf pandoc jq gh git curl wget tmux make gcc cmake zip unzip ruby shellcheck yt-dlp'
    .split(' ')
    .map((name): [string, ...Packages] => [name, name, name]),
];

/** Programs that their makers publish for a language's own package manager, on every system. */
const ownCommands = new Map([
  ['pnpm', 'npm install -g pnpm'],
  ['yarn', 'npm install -g yarn'],
  ['bun', 'npm install -g bun'],
  ['bunx', 'npm install -g bun'],
  ['mmdc', 'npm install -g @mermaid-js/mermaid-cli'],
  ['uv', 'pipx install uv'],
  ['uvx', 'pipx install uv'],
]);

export function isRemarkable(program: string): boolean {
  return !unremarkable.has(program) && !partOfSystem.has(program.toLowerCase());
}

export function hasProgram(env: Environment, program: string): boolean {
  const names = sameProgram.find((group) => group.includes(program)) ?? [program];
  return names.some((name) => findProgram(env, name));
}

/** The command of this machine's package manager that installs a program, if its package is known. */
export function programCommand(env: Environment, program: string): string | undefined {
  const [, debian, homebrew] = packages.find(([programs]) => programs.split(' ').includes(program)) ?? [];
  if (debian && findProgram(env, 'apt-get'))
    return `${findProgram(env, 'sudo') ? 'sudo ' : ''}apt-get install ${debian}`;
  const hasHomebrew = process.platform === 'darwin' || findProgram(env, 'brew');
  if (homebrew && hasHomebrew) return `brew install ${homebrew}`;
  const command = ownCommands.get(program);
  return command && findProgram(env, command.split(' ')[0]!) ? command : undefined;
}
