// Words and figures that the panel and the editor around it have to say alike.
import type { ModelSummary } from './status.ts';
import type { Decision } from './tools.ts';

export const DECISION_LABELS: Record<Decision, string> = {
  once: 'Allow once',
  chat: 'Allow for this chat',
  always: 'Always allow',
  deny: 'Deny',
};

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatBytes(bytes: number): string {
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** Those of the parts that are there, on one line. */
export function dotted(...parts: unknown[]): string {
  return parts.filter(Boolean).join(' · ');
}

export function describeModel(model: ModelSummary): string {
  const { profileOf, cloud, bytes } = model;
  return dotted(
    profileOf && `profile of ${profileOf}`,
    cloud ? 'cloud: leaves this machine' : bytes && formatBytes(bytes),
    ...(['tools', 'vision', 'thinking', 'loaded'] as const).filter((ability) => model[ability]),
  );
}
