import * as vscode from 'vscode';
import type { ElicitationAnswer, ElicitationRequest } from '../../core/mcp/types.ts';
import { tokenOf } from '../cancellation.ts';
import { withoutLinks } from '../notify.ts';
import { confirm, openWithConsent } from './consent.ts';
import { fieldsOf, type Field } from './form-fields.ts';

export async function elicit(request: ElicitationRequest, signal: AbortSignal): Promise<ElicitationAnswer> {
  const { server, message, schema, url } = request;
  if (signal.aborted) return { action: 'cancel' };
  if (url) {
    const opened = await openWithConsent(`Open this page for the server ${server}?`, url, message);
    return { action: opened ? 'accept' : 'decline' };
  }
  const fields = fieldsOf(schema ?? {});
  if (!(await confirm(`The server ${server} asks:`, message, fields.length ? 'Answer' : 'Accept'))) {
    return { action: 'decline' };
  }
  return fields.length ? fillIn(`Answer for ${server}`, fields, tokenOf(signal)) : { action: 'accept', content: {} };
}

/** A list of the fields with their values, so that all can be reviewed before any is sent. */
async function fillIn(title: string, fields: Field[], token: vscode.CancellationToken): Promise<ElicitationAnswer> {
  const values = new Map(fields.map((field) => [field, field.default]));
  for (;;) {
    const missing = fields.filter((field) => field.required && values.get(field) === undefined);
    const send = {
      label: '$(send) Send',
      description: missing.length ? `after ${missing.map((field) => field.title).join(', ')}` : '',
    };
    const decline = { label: '$(close) Decline' };
    const rows = fields.map((field) => ({
      label: field.title,
      description: missing.includes(field) ? 'required' : JSON.stringify(values.get(field)),
      detail: field.description,
      field,
    }));
    const picked = await vscode.window.showQuickPick<vscode.QuickPickItem & { field?: Field }>(
      [send, decline, { label: '', kind: vscode.QuickPickItemKind.Separator }, ...rows],
      { title, placeHolder: 'Choose a field to change it', ignoreFocusOut: true },
      token,
    );
    if (!picked) return { action: 'cancel' };
    if (picked === decline) return { action: 'decline' };
    const field = picked.field ?? missing[0];
    if (!field) {
      const given = [...values].filter(([, value]) => value !== undefined);
      return { action: 'accept', content: Object.fromEntries(given.map(([{ name }, value]) => [name, value])) };
    }
    values.set(field, await askField(field, values.get(field), token));
  }
}

/** Gives `current` back when dismissed. */
async function askField(field: Field, current: unknown, token: vscode.CancellationToken): Promise<unknown> {
  const options = { title: field.title, ignoreFocusOut: true };
  if (field.choices && field.multiple) {
    const rows = field.choices.map((row) => ({
      ...row,
      picked: Array.isArray(current) && current.includes(row.value),
    }));
    for (let placeHolder = field.description; ;) {
      const picked = await vscode.window.showQuickPick(rows, { ...options, placeHolder, canPickMany: true }, token);
      const values = picked?.map((row) => row.value);
      placeHolder = values && field.faultOf(values);
      if (!placeHolder) return values ?? current;
    }
  }
  if (field.choices) {
    const picked = await vscode.window.showQuickPick(
      field.choices,
      { ...options, placeHolder: field.description },
      token,
    );
    return picked ? picked.value : current;
  }
  const typed = await vscode.window.showInputBox(
    {
      ...options,
      prompt: withoutLinks(field.description ?? ''),
      value: String(current ?? ''),
      validateInput: (text) => text && withoutLinks(field.faultOf(field.parse(text)) ?? ''),
    },
    token,
  );
  if (typed === undefined) return current;
  return typed === '' ? undefined : field.parse(typed);
}
