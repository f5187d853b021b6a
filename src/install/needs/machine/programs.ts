import { findProgram } from '../../../files/find-program.ts';
import type { Environment } from '../../../settings/context.ts';

/** Every machine that runs an agent's shell has these, or they belong to another system than the one that lacks them. */
const unremarkable = new Set(
  (
    'awk basename bash cat cd chmod cp cut date diff dirname echo env find grep head kill ln ls mkdir mktemp mv printf ps ' +
    'pwd rm sed sh sleep sort tail tar tee test touch tr uname uniq wc which xargs sudo open xdg-open start cmd ' +
    'osascript pbcopy pbpaste apt apt-get dnf yum pacman apk brew choco winget scoop'
  ).split(' '),
);

const sameProgram: Record<string, string> = {
  python: 'python3',
  pip: 'pip3',
  soffice: 'libreoffice',
  magick: 'convert',
};

type Packages = [debian: string | undefined, homebrew: string];

/** Well-known programs, by the packages that hold them. The package of any other is not guessed. */
const packages: [programs: string, ...Packages][] = [
  ['pdftotext pdftoppm pdfimages pdfinfo pdftocairo', 'poppler-utils', 'poppler'],
  ['soffice libreoffice', 'libreoffice', 'libreoffice'],
  ['magick convert mogrify', 'imagemagick', 'imagemagick'],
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
  ['aws', 'awscli', 'awscli'],
  ['az', undefined, 'azure-cli'],
  ...'qpdf pandoc jq gh git curl wget tmux make gcc cmake zip unzip ruby shellcheck yt-dlp'
    .split(' ')
    .map((name): [string, ...Packages] => [name, name, name]),
];

export function isRemarkable(program: string): boolean {
  return !unremarkable.has(program);
}

export function hasProgram(env: Environment, program: string): boolean {
  const names = [program, ...(Object.hasOwn(sameProgram, program) ? [sameProgram[program]!] : [])];
  return names.some((name) => findProgram(env, name));
}

/** The command of this machine's package manager that installs a program, if its package is known. */
export function programCommand(env: Environment, program: string): string | undefined {
  const [, debian, homebrew] = packages.find(([programs]) => programs.split(' ').includes(program)) ?? [];
  if (debian && findProgram(env, 'apt-get')) return `sudo apt-get install ${debian}`;
  const hasHomebrew = process.platform === 'darwin' || findProgram(env, 'brew');
  return homebrew && hasHomebrew ? `brew install ${homebrew}` : undefined;
}
