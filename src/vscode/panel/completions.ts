import path from 'node:path';
import * as vscode from 'vscode';
import { listCommands } from '../../core/commands.ts';
import type { Host } from '../../core/host.ts';
import type { Completion } from '../../protocol/panel.ts';
import type { ResourceSummary, ServerStatus } from '../../protocol/status.ts';
import { linesOf } from '../lines.ts';
import { diffSource, fileSource, problemsSource, type Source } from './sources.ts';

const MAX_FILES = 12;
const MAX_OF_A_KIND = 6;
const FILES_PATIENCE_MS = 30;

interface Offer {
  item: Completion;
  /** Undefined when the user backs out. */
  choose?(): Promise<Source | undefined>;
}

/** Completes `/command` and `@mention`. */
export class Completions {
  private offers: Offer[] = [];
  private latest = '';

  constructor(private readonly show: (query: string, items: Completion[]) => void) {}

  async complete(host: Host, query: string): Promise<void> {
    this.latest = query;
    const typed = query.slice(1);
    const has = (label: string): boolean => label.toLowerCase().includes(typed.toLowerCase());
    const startsWord = (label: string): boolean => ` ${label}`.toLowerCase().includes(` ${typed.toLowerCase()}`);
    if (query.startsWith('/')) return this.publish(query, await commandOffers(host, typed.toLowerCase()));
    const servers = host.servers.statuses().filter((server) => server.enabled);
    const named = [
      ...[problemsSource, diffSource]
        .filter(({ label }) => startsWord(label))
        .map((source) => offer(source, source.label)),
      ...servers
        .filter(({ name }) => has(name))
        .map(serverOffer)
        .slice(0, MAX_OF_A_KIND),
    ];
    // While a large workspace is first being listed, the start of the list does not wait for its files.
    const early = setTimeout(() => this.publish(query, named), FILES_PATIENCE_MS);
    const offers = [
      ...named,
      ...(await fileOffers(host, typed).finally(() => clearTimeout(early))),
      ...servers
        .flatMap((server) => server.resources.map((resource) => ({ server, resource })))
        .filter(({ server, resource }) => has(`${server.name} ${resource.name} ${resource.uri}`))
        .slice(0, MAX_OF_A_KIND)
        .map(({ server, resource }) => resourceOffer(server, resource)),
    ];
    this.publish(query, offers);
    // A language server can take seconds, so symbols join the end of the list when they come.
    const symbols = typed.length > 1 && query === this.latest ? await symbolOffers(typed) : [];
    if (symbols.length > 0) this.publish(query, [...offers, ...symbols]);
  }

  async choose(id: string): Promise<Source | undefined> {
    return this.offers.find(({ item }) => item.id === id)?.choose?.();
  }

  private publish(query: string, offers: Offer[]): void {
    if (query !== this.latest) return;
    this.offers = offers;
    this.show(
      query,
      offers.map(({ item }) => item),
    );
  }
}

function offer(source: Source, insert: string): Offer {
  const { id, label, icon, detail } = source;
  return { item: { id, label, icon, detail, insert }, choose: async () => source };
}

async function commandOffers(host: Host, typed: string): Promise<Offer[]> {
  const commands = (await listCommands(host)).map((command) => ({
    ...command,
    at: command.name.toLowerCase().indexOf(typed),
  }));
  return commands
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)
    .map(({ name, hint, description }) => ({
      item: { label: `/${name}${hint ? ` ${hint}` : ''}`, detail: description, icon: '', insert: `/${name}` },
    }));
}

async function fileOffers(host: Host, typed: string): Promise<Offer[]> {
  return (await host.workspace.complete(typed, MAX_FILES)).map(({ path: file, label, folder }) => {
    const parent = path.posix.dirname(label);
    const { item, choose } = offer(fileSource(file, { folder }), label);
    return { item: { ...item, detail: parent === '.' ? undefined : parent }, choose };
  });
}

async function symbolOffers(typed: string): Promise<Offer[]> {
  const symbols = await vscode.commands.executeCommand<vscode.SymbolInformation[]>(
    'vscode.executeWorkspaceSymbolProvider',
    typed,
  );
  return symbols
    .filter(({ location }) => vscode.workspace.getWorkspaceFolder(location.uri))
    .slice(0, MAX_OF_A_KIND)
    .map(({ name, location }) => {
      const source = fileSource(location.uri.fsPath, { lines: linesOf(location.range) });
      return offer({ ...source, label: name, icon: 'symbol-method' }, name);
    });
}

/** Naming a server in the message is enough to have its tools offered. */
function serverOffer({ name }: ServerStatus): Offer {
  return { item: { label: name, detail: 'MCP server', icon: 'server', insert: name } };
}

function resourceOffer(server: ServerStatus, { uri, name, template }: ResourceSummary): Offer {
  const chip = { id: `resource:${server.id}:${uri}`, label: name, detail: server.name, icon: 'database' };
  return {
    item: { ...chip, insert: name },
    async choose() {
      const filled = template ? await askForUri(name, uri) : uri;
      if (!filled) return undefined;
      return {
        ...chip,
        id: `resource:${server.id}:${filled}`,
        read: (host) => host.servers.readResource(server.id, filled),
      };
    },
  };
}

function askForUri(title: string, template: string): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title,
    value: template,
    valueSelection: [template.indexOf('{'), template.indexOf('}') + 1],
    ignoreFocusOut: true,
    validateInput: (value) => (/\{.*\}/.test(value) ? 'Replace each {placeholder} with a value.' : undefined),
  });
}
