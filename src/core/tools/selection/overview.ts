import { takeTokens } from '../../ollama/tokens.ts';
import type { Candidate } from './selector.ts';

/** What each server is for, tersely. */
export function describeServers(candidates: Candidate[], maxTokens: number): string {
  return takeTokens([...new Set(candidates.map((candidate) => candidate.server))].join(', '), maxTokens);
}
