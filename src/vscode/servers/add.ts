import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { addServer } from '../../core/config/edit.ts';
import { userConfigFile } from '../../core/config/home.ts';
import { findImportableServers } from '../../core/config/other-hosts.ts';
import { SERVER_PRESETS } from '../../core/config/presets.ts';
import type { Host } from '../../core/host.ts';
import { fail } from '../../protocol/problem.ts';
import type { JsonObject } from '../../protocol/tools.ts';
import { counted } from '../../protocol/wording.ts';
import { openAtLine } from '../lines.ts';
import { inform, reporting } from '../notify.ts';
import type { Session } from '../session.ts';
import { entryFor } from './typed-entry.ts';

const title = 'Add server';
const WORKSPACE_FILES = ['.vscode/mcp.json', '.mcp.json', 'mcp.json'];

async function askServer(): Promise<{ name: string; entry: JsonObject } | undefined> {
  const presets = SERVER_PRESETS.map((preset) => ({ label: preset.name, description: preset.description, preset }));
  const other = { label: 'Another server…', description: 'By its command line or address', preset: undefined };
  const picked = await vscode.window.showQuickPick([...presets, other], { title, ignoreFocusOut: true });
  if (picked !== other) return picked?.preset;

  const typed = await vscode.window.showInputBox({
    title,
    prompt: 'The command line that starts it, or its address.',
    placeHolder: 'npx -y some-server, or https://example.com/mcp',
    validateInput: (text) =>
      entryFor(text) ? undefined : 'Type a command line with its quotes closed, or an address.',
    ignoreFocusOut: true,
  });
  const entry = entryFor(typed ?? '');
  if (!entry) return undefined;
  const name = (
    await vscode.window.showInputBox({ title, prompt: 'A short name for it.', ignoreFocusOut: true })
  )?.trim();
  return name ? { name, entry } : undefined;
}

async function askFile(host: Host): Promise<string | undefined> {
  const places = (vscode.workspace.isTrusted ? host.workspace.folders : []).map((folder) => {
    const present = WORKSPACE_FILES.find((name) => existsSync(path.join(folder, name))) ?? '.vscode/mcp.json';
    return { label: `In ${path.basename(folder)}`, description: present, file: path.join(folder, present) };
  });
  const file = userConfigFile(host.home);
  if (!places.length) return file;
  const everywhere = { label: 'In every workspace', description: file, file };
  return (await vscode.window.showQuickPick([...places, everywhere], { title, ignoreFocusOut: true }))?.file;
}

export async function askAndAddServer(session: Session): Promise<void> {
  const host = await session.host();
  const server = await askServer();
  const file = server && (await askFile(host));
  if (!file) return;
  if (vscode.workspace.textDocuments.some((document) => document.isDirty && document.fileName === file)) {
    fail('unsaved-config', 'That config file has unsaved changes.', 'Save it, then add the server again.', { file });
  }
  await addServer(
    file,
    server.name,
    server.entry,
    file === userConfigFile(host.home) ? undefined : host.workspace.folders,
  );
  const { servers } = await session.reloadConfig();
  const added = servers.find(({ name, origin }) => name === server.name && origin.file === file);
  await openAtLine(file, added?.origin.line);
  if (added) await host.servers.start(added.id);
}

/** Into the user's own file: these entries often hold keys, which a repository must not get. */
export async function importServers(session: Session): Promise<void> {
  const host = await session.host();
  const file = userConfigFile(host.home);
  const { servers } = await host.config();
  const found = (await findImportableServers()).filter(
    ({ name }) => !servers.some((server) => server.name === name && server.origin.scope === 'user'),
  );
  if (!found.length) return inform('No other MCP host on this machine has a server that Pannier lacks.');

  const rows = found.map((server) => ({
    label: server.name,
    description: server.host,
    detail: server.summary,
    server,
  }));
  const options = {
    title: 'Import servers',
    placeHolder: 'Choose servers to use in every workspace',
    ignoreFocusOut: true,
  };
  const picked = await vscode.window.showQuickPick(rows, { ...options, canPickMany: true });
  let imported = 0;
  for (const { server } of picked ?? []) {
    await reporting(() => addServer(file, server.name, server.entry).then(() => imported++));
  }
  if (!imported) return;
  await session.reloadConfig();
  inform(`Imported ${counted(imported, 'server')} into ${file}.`);
}
