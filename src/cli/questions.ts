import { spawn } from 'node:child_process';
import type { InputRequest, TrustRequest } from '../core/config/types.ts';
import type { UserPrompts } from '../core/host.ts';
import type { ElicitationAnswer, ElicitationRequest, SamplingRequest } from '../core/mcp/types.ts';
import type { ApprovalRequest, Decision } from '../protocol/tools.ts';
import { describeApproval, type Line } from './approval.ts';
import { fillForm, findChoice, listChoices } from './form.ts';
import type { Keyboard } from './keyboard.ts';
import { exact } from './printable.ts';

const DECISIONS: Record<Decision, { label: string; answers: string[] }> = {
  once: { label: '[y] once', answers: ['y', 'yes', 'once'] },
  chat: { label: '[c] for this chat', answers: ['c', 'chat'] },
  always: { label: '[a] always', answers: ['a', 'always'] },
  deny: { label: '[N] no', answers: [] },
};

/** Everything that the core may need a person for, put to the one at this terminal. */
export class Questions implements UserPrompts {
  constructor(private readonly keyboard: Keyboard) {}

  approve = async (request: ApprovalRequest, signal: AbortSignal): Promise<Decision> => {
    const prompt = `Allow? ${request.choices.map((choice) => DECISIONS[choice].label).join(', ')}: `;
    const typed = await this.keyboard.ask({ lines: await describeApproval(request), prompt, signal });
    return request.choices.find((choice) => DECISIONS[choice].answers.includes(tidy(typed))) ?? 'deny';
  };

  askTrust = (requests: TrustRequest[]): Promise<boolean> =>
    this.confirm(
      requests.flatMap(({ file, lines }): Line[] => [
        [`${file} wants to run or connect to:`, 'bold'],
        ...lines.map((line): Line => [`  ${line}`]),
      ]),
      'Trust and start?',
    );

  askCloud = (model: string): Promise<boolean> =>
    this.confirm(
      [[`${model} runs on Ollama's servers: your messages and files would leave this machine.`, 'bold']],
      'Send them?',
    );

  askSampling = ({ server, system, messages }: SamplingRequest): Promise<boolean> =>
    this.confirm(
      [
        [`The server ${server} wants the model to answer this:`, 'bold'],
        ...(system ? [[`system: ${system}`] as Line] : []),
        ...messages.map(({ role, text }): Line => [`${role}: ${text}`]),
      ],
      'Allow?',
    );

  askInput = async (request: InputRequest): Promise<string | undefined> => {
    const { server, description, password, options } = request;
    const lines: Line[] = [
      [exact(`The server ${server} needs: ${description}`), 'bold'],
      ...listChoices(options ?? []),
    ];
    const hint = request.default && !password ? ` (Enter for ${request.default})` : '';
    const typed = await this.keyboard.ask({ lines, prompt: exact(`${request.id}${hint}: `), hidden: password });
    if (typed === undefined) return undefined;
    if (!typed) return request.default;
    return options ? (findChoice(options, typed.trim()) ?? this.askInput(request)) : typed;
  };

  openSignIn = (server: string, url: string): Promise<boolean> => this.open(`Sign in to the server ${server} at:`, url);

  elicit = async (request: ElicitationRequest, signal: AbortSignal): Promise<ElicitationAnswer> => {
    const heading = `The server ${request.server} asks: ${request.message}`;
    if (request.url) return { action: (await this.open(heading, request.url, signal)) ? 'accept' : 'decline' };
    if (!(await this.confirm([[heading, 'bold']], 'Go on?', signal))) return { action: 'decline' };
    const content = await fillForm(this.keyboard, request.schema ?? {}, signal);
    return content ? { action: 'accept', content } : { action: 'cancel' };
  };

  private async open(heading: string, url: string, signal?: AbortSignal): Promise<boolean> {
    const agreed = await this.confirm([[heading, 'bold'], [url]], 'Open it in your browser?', signal);
    if (agreed && /^https?:\/\//i.test(url)) openBrowser(url);
    return agreed;
  }

  private async confirm(lines: Line[], question: string, signal?: AbortSignal): Promise<boolean> {
    const shown = lines.map(([text, style]): Line => [exact(text), style]);
    const typed = await this.keyboard.ask({ lines: shown, prompt: `${question} [y/N]: `, signal });
    return ['y', 'yes'].includes(tidy(typed));
  }
}

const tidy = (typed = ''): string => typed.trim().toLowerCase();

function openBrowser(url: string): void {
  const openers: Record<string, string[]> = { darwin: ['open'], win32: ['rundll32', 'url.dll,FileProtocolHandler'] };
  const { BROWSER } = process.env;
  const [command = 'xdg-open', ...args] = BROWSER ? [BROWSER] : (openers[process.platform] ?? []);
  // Where there is no browser, the address is on the screen to be copied.
  spawn(command, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => undefined)
    .unref();
}
