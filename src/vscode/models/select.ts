import * as vscode from 'vscode';
import { describeModel, dotted } from '../../protocol/wording.ts';
import type { Session } from '../session.ts';
import { pullModel } from './pull.ts';

export async function selectModel(session: Session): Promise<void> {
  const { models } = await session.host();
  const installed = await models.list();
  const current = await models.current().catch(() => undefined);
  const rows = installed.map((model) => ({
    label: model.name,
    iconPath: new vscode.ThemeIcon(model.name === current?.name ? 'check' : model.cloud ? 'cloud' : 'blank'),
    description: dotted(model.parameters, describeModel(model)),
    detail: model.description,
  }));
  const pull = { label: 'Pull a model…', iconPath: new vscode.ThemeIcon('cloud-download'), alwaysShow: true };
  const picked = await vscode.window.showQuickPick([...rows, pull], {
    title: 'Select model',
    matchOnDescription: true,
  });
  if (picked === pull) await pullModel(session);
  else if (picked) await session.setModel(picked.label);
}
