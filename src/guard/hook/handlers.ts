// All that decides or records. With no skill active, most shell lines are passed without loading it.
export { judgeCall } from './judge-call.ts';
export { onLoadCommand } from './load-command.ts';
export {
  activateFolder,
  onPrompt,
  onSessionStart,
  onSubagentStart,
  onToolDone,
  onTurnEnd,
  onTypedSkill,
} from './turns.ts';
