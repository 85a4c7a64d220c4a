import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { estimateTokens } from '../src/core/ollama/tokens.ts';
import { lowerTool } from '../src/core/tools/schema/lower.ts';
import type { Candidate } from '../src/core/tools/selection/candidate.ts';
import { loadBfcl, poolFunctions, type BfclFunction } from './bfcl.ts';

export interface Question {
  text: string;
  /** Each need is met by any one of its tools. */
  needs: string[][];
}

export interface QuestionSet {
  name: string;
  tools: Candidate[];
  questions: Question[];
}

export function loadSets(catalogFolder: string, bfclFolder: string): QuestionSet[] {
  const everyday = loadCatalogs(catalogFolder);
  return [
    bfclSet(bfclFolder, 'live_multiple'),
    bfclSet(bfclFolder, 'multiple'),
    ownSet('everyday', everyday),
    ownSet('other-servers', otherTools()),
    ownSet('oblique', everyday),
    ownSet('oblique-other', otherTools()),
    ownSet('several', everyday),
    ownSet('languages', everyday),
    ownSet('no-tool', everyday),
  ];
}

/** One file for each server, holding its answer to `tools/list`. */
export function loadCatalogs(folder: string): Candidate[] {
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'));
  return files.flatMap((file) => {
    const { tools } = JSON.parse(readFileSync(path.join(folder, file), 'utf8')) as { tools: BfclFunction[] };
    return tools.map((tool) => toCandidate(path.basename(file, '.json'), tool));
  });
}

function toCandidate(server: string, { name, description, inputSchema }: BfclFunction): Candidate {
  const definition = lowerTool(name, description, inputSchema);
  const tokens = estimateTokens(JSON.stringify(definition)) + 8;
  return { definition, tokens, server, about: '', originalName: name, fullDescription: description };
}

function bfclSet(folder: string, name: string): QuestionSet {
  const cases = loadBfcl(folder, name);
  return {
    name: `BFCL ${name}`,
    tools: poolFunctions(cases).map((tool) => toCandidate('bfcl', tool)),
    questions: cases.map(({ question, answers }) => ({ text: question, needs: answers.map((call) => [call.name]) })),
  };
}

function ownSet(name: string, tools: Candidate[]): QuestionSet {
  const questions = readRows(name).map(([text = '', needs]) => ({
    text,
    needs: needs?.split(' ').map((need) => need.split('|')) ?? [],
  }));
  return { name, tools, questions };
}

function otherTools(): Candidate[] {
  return readRows('other-tools').map(([server = '', name = '', description = '', list]) => {
    const marked = list?.split(' ') ?? [];
    const properties = Object.fromEntries(marked.map((key) => [key.replace('*', ''), { type: 'string' }]));
    const required = marked.filter((key) => key.endsWith('*')).map((key) => key.slice(0, -1));
    return toCandidate(server, { name, description, inputSchema: { type: 'object', properties, required } });
  });
}

function readRows(name: string): string[][] {
  const lines = readFileSync(new URL(`data/${name}.tsv`, import.meta.url), 'utf8').split(/\r?\n/);
  return lines.filter(Boolean).map((line) => line.split('\t'));
}
