import type { HeadlessTask, TaskSkill } from '../headless.ts';

/** The whole of a task, for an agent that cannot be made to load a skill by its prompt. */
export function taskPrompt(task: HeadlessTask, refer: (skill: TaskSkill) => string): string {
  return `${task.briefing(refer)}\n\n${invokedOr(task, `Your task:\n\n${task.arguments}`)}`.trim();
}

export function invokedOr(task: HeadlessTask, otherwise: string): string {
  return task.skills.some(({ via }) => via === 'invoked') ? task.invokedText() : otherwise;
}
