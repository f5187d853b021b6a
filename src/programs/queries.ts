import { quietOption } from './plain-pages.ts';
import { isDynamic, programName } from './shell/word.ts';
import { programNamed } from './table.ts';

const queryVerb =
  /^(show|list|ls|ps|images|inspect|get|describe|view|status|version|whoami|logs|diff|checks|search|stats|info)$|^(list|describe|get)-/;
const changeVerb = /^(create|add|set|edit|update|delete|remove|rm|run|exec|apply|start|stop|install|clone|comment)$/;
/** With any arguments but those of `changesMachine`, these only show the machine's state. */
const showsMachine = /^(ps|pgrep|lsof|netstat|ss|df|free|uptime|nproc|lscpu|lsblk|sw_vers)$/;
const changesMachine = /^(-\w*[KD]|--(kill|diag))/;
const localAddress = /^(https?:\/\/)?(localhost|127\.0\.0\.1)(:\d+)?(\/[^@]*)?$/;
const asksAboutItself = /^(--version|-V|--help)$/;

/** Whether a command only asks a known client about its service, as `az account show` does, or about this machine. */
export function isServiceQuery([name = '', ...args]: readonly string[]): boolean {
  if (showsMachine.test(programName(name))) return !args.some((arg) => changesMachine.test(arg));
  if (programName(name) === 'curl') return args.every((arg) => quietOption.test(arg) || localAddress.test(arg));
  const program = programNamed(programName(name));
  if (!program || args.some((arg) => isDynamic(arg.slice(0, 1)))) return false;
  if (args.length === 1 && asksAboutItself.test(args[0]!)) return true;
  if (!program.acts || program.tasks || programName(name) === 'git') return false;
  const verb = args.slice(0, 4).find((arg) => arg.startsWith('-') || queryVerb.test(arg) || changeVerb.test(arg));
  return verb !== undefined && queryVerb.test(verb);
}
