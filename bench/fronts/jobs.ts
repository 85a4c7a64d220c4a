// The jobs that every front is timed on, and the files and pages that they need.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pdfOf } from '../../test/unit/workspace/support.ts';
import { mixedAnswer } from '../panel-chat.ts';

export interface Job {
  name: string;
  text: string;
  /** The call that the model makes before it answers. */
  call?: { name: string; arguments: object };
  /** Must reach the model, or the job was not done. */
  evidence?: string;
  answer?: string;
  /** Must be shown, for a command that asks no model. */
  shows?: string;
  /** How many turns the chat has had. */
  turns?: number;
  tools?: number;
}

export const USUAL_TOOLS = 14;

const numbered = (count: number, line: (index: number) => string): string[] =>
  Array.from({ length: count }, (_, index) => line(index));
const log = (bytes: number): string => numbered(bytes / 25, (at) => `Entry ${at} of the log`.padEnd(24)).join('\n');
const sources = (folder: string, count: number): [string, string][] =>
  numbered(count, String).map((at, index) => [
    `${folder}/part${index % 50}/file${at}.ts`,
    `export function ${index === 42 ? 'planFerryRoute' : `step${at}`}() {\n  return ${at};\n}\n`.repeat(10),
  ]);

/** Written afresh before each edit. */
export const EDITED: Record<string, string> = {
  'edit-small.txt': `Pack the tent.\n${log(1e3)}`,
  'edit-large.txt': `Pack the tent.\n${log(1e6)}`,
};

export function workspaceFiles(): Record<string, string> {
  return {
    'small.txt': log(1e3),
    'large.txt': log(5e6),
    'small.pdf': pdfOf('Page 0 of the guide'),
    'large.pdf': pdfOf(...numbered(300, (page) => `Page ${page} of the guide`)),
    ...EDITED,
    ...Object.fromEntries([...sources('few', 100), ...sources('many', 10_000)]),
  };
}

/** Gives the address of a site on loopback whose page `/BYTES` has that size. */
export async function openSite(): Promise<string> {
  const server = createServer(({ url = '' }, response) =>
    response.setHeader('content-type', 'text/html').end(page(Number(url.slice(1)))),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function page(bytes: number): string {
  const paragraph = (at: number): string =>
    `<p>Bees dance, in <a href="/${at}">figure ${at}</a>, `.padEnd(196, 'to and fro ');
  return `<html><title>Bees</title><body><article>${numbered(bytes / 200, paragraph).join('</p>')}</article></body></html>`;
}

/** The fixture server runs `echo` and `big`; the rest only take room. */
export function toolList(count: number): object[] {
  const tool = (name: string, description: string, properties: object): object => ({
    name,
    description,
    inputSchema: { type: 'object', properties },
    annotations: { readOnlyHint: true, openWorldHint: false },
  });
  return [
    tool('echo', 'Repeats the text.', { text: { type: 'string' } }),
    tool('big', 'Returns a big result.', { bytes: { type: 'integer' } }),
    ...numbered(count - 2, String).map((at) =>
      tool(`get_thing${at}`, `Gets the thing${at} record by its key.`, { key: { type: 'string' } }),
    ),
  ];
}

export function jobsFor(site: string): Job[] {
  const calling = (name: string, text: string, tool: string, args: object, evidence: string): Job => ({
    name,
    text,
    call: { name: tool, arguments: args },
    evidence,
  });
  const read = (name: string, path: string, evidence: string): Job =>
    calling(name, `Read ${path}`, 'read_file', { path }, evidence);
  const search = (name: string, path: string): Job =>
    calling(name, 'Where is the route planned?', 'search_files', { query: 'planFerryRoute', path }, 'file42.ts');
  const edit = (name: string, path: string): Job =>
    calling(name, `Edit ${path}`, 'edit_file', { path, old_text: 'tent', new_text: 'stove' }, path);
  const fetching = (name: string, url: string): Job =>
    calling(name, `Fetch ${url}`, 'fetch_url', { url }, 'Bees dance');
  const echo = (name: string): Job => calling(name, 'Use echo', 'echo', { text: 'Hello there' }, 'Hello there');
  // Sections that were all alike would be cut off as a model that repeats itself.
  let section = 0;
  const long = mixedAnswer(45_000).replaceAll('the route', () => `route ${++section}`);
  return [
    { name: 'answer, short', text: 'Name a bird' },
    { name: 'answer, 45 KB', text: 'Describe the planner', answer: long },
    read('read, 1 KB', 'small.txt', 'Entry 9 '),
    read('read, 5 MB', 'large.txt', 'Entry 9 '),
    read('PDF, 1 page', 'small.pdf', 'Page 0 '),
    read('PDF, 300 pages', 'large.pdf', 'Page 9 '),
    search('search, 100 files', 'few'),
    search('search, 10,000 files', 'many'),
    edit('edit, 1 KB', 'edit-small.txt'),
    edit('edit, 1 MB', 'edit-large.txt'),
    fetching('fetch, 2 KB', `${site}/2000`),
    fetching('fetch, 1 MB', `${site}/1000000`),
    { name: 'follow-up, 10 turns', text: 'And then?', turns: 10, evidence: 'Question 10' },
    { name: 'follow-up, 1,000 turns', text: 'And then?', turns: 1000, evidence: 'Question 1000' },
    { name: '/readfile, 1 KB', text: '/readfile small.txt', evidence: 'Entry 9 ' },
    { name: '/readfile, 5 MB', text: '/readfile large.txt', evidence: 'Entry 9 ' },
    { name: '/tools, 14 tools', text: '/tools', shows: 'get_thing11' },
    echo('MCP call, 14 tools'),
    calling('MCP call, 5 MB', 'Use big', 'big', { bytes: 5e6 }, 'A line of a big result'),
    { ...echo('MCP call, 2,000 tools'), tools: 2000 },
    { name: '/tools, 2,000 tools', text: '/tools', shows: 'get_thing1997', tools: 2000 },
  ];
}
