import * as vscode from 'vscode';
import type { ModelSummary } from '../../protocol/status.ts';
import type { Session } from '../session.ts';
import { gigabytes, pullModel } from './pull.ts';

function describe(model: ModelSummary): string {
  const abilities = (['tools', 'vision', 'thinking', 'loaded'] as const).filter((ability) => model[ability]);
  const size = model.cloud ? 'cloud: chats leave this machine' : model.bytes && gigabytes(model.bytes);
  return [model.profileOf && `profile of ${model.profileOf}`, model.parameters, size, ...abilities]
    .filter(Boolean)
    .join(' · ');
}

export async function selectModel(session: Session): Promise<void> {
  const { models } = await session.host();
  const installed = await models.list();
  const current = await models.current().catch(() => undefined);
  const rows = installed.map((model) => ({
    label: model.name,
    iconPath: new vscode.ThemeIcon(model.name === current?.name ? 'check' : model.cloud ? 'cloud' : 'blank'),
    description: describe(model),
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
