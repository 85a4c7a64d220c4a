import * as vscode from 'vscode';

/** An output channel for Pannier and one for each server, made when first needed. */
export class Logs {
  private readonly channels = new Map<string, vscode.OutputChannel>();
  private disposed = false;

  write(source: string, line: string): void {
    // Servers still log while they shut down, after VS Code has closed the channels.
    if (!this.disposed) this.channel(source).appendLine(`${new Date().toTimeString().slice(0, 8)} ${line}`);
  }

  show(source: string): void {
    this.channel(source).show(true);
  }

  dispose(): void {
    this.disposed = true;
    for (const channel of this.channels.values()) channel.dispose();
  }

  private channel(source: string): vscode.OutputChannel {
    const name = source === 'pannier' ? 'Pannier' : `Pannier: ${source}`;
    const channel = this.channels.get(source) ?? vscode.window.createOutputChannel(name, 'log');
    this.channels.set(source, channel);
    return channel;
  }
}
