import { existsSync, realpathSync } from 'node:fs';
import { findHome } from '../config/home.ts';
import { relativeInside } from '../config/paths.ts';
import { ALWAYS_IGNORED, IgnoreRules } from './ignore-rules.ts';
import { fold, labelOf, pathOf, type Place, type Root } from './roots.ts';
import type { ApprovalNeed } from './tool.ts';

const anyName = (...names: string[]): RegExp => new RegExp(`(?:^|/)(?:${names.join('|')})(?:/|$)`, 'i');

const NOISE = anyName(...ALWAYS_IGNORED.map((name) => name.replace('.', '\\.')));
const SECRET = anyName(
  String.raw`\.env(?:rc|[._~-][^/]*)?|\.dev\.vars|\.(?:ssh|aws|azure|gnupg|kube|secrets?)`,
  String.raw`[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|my\.cnf|s3cfg|vault-token|\w+_history)`,
  String.raw`id_(?:rsa|dsa|ecdsa|ed25519)[^/]*|\.docker/config\.json|kubeconfig$|\.?credentials$`,
  String.raw`\.?(?:secrets?|credentials|client_secret[^/]*|service[-_]?account[^/]*)\.(?:json|ya?ml|toml|ini|txt|properties)`,
  String.raw`[^/]*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate)(?:\.bak|\.backup|\.old|~)?$`,
);
const SAMPLE = /(?:^|\/)\.env(?:\.\w+)?[._-](?:example|sample|template|dist)$/i;
const MCP_CONFIG = /(?:^|\/)(?:\.?mcp(?:[._-](?:config|settings))?|claude_desktop_config)\.(?:jsonc?|ya?ml)$/i;
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\\[rn]|[\s+-]){1,20}(?:[\w+/]{40}|Proc-Type)/;
const CONTINUE_BLOCK = /(?:^|\/)\.continue\/mcpServers\/[^/]+$/i;
const SERVER_LIST = /\b(?:mcp[-_]?servers|mcps|mcp\.servers|llmProvider)["']?\s{0,9}:/i;
/** Many formats have `servers`, so it takes a second sign. */
const VSCODE_LIST = /"servers"\s{0,9}:\s{0,99}\{|^servers:\s{1,99}\w/im;
const VSCODE_SIGN = /"mcp"\s{0,9}:|\bcommand["']?\s{0,9}:|\btype["']?: ["']?(?:stdio|sse)\b|\/(?:mcp|sse)\/?["'\r\n]/i;

/** By its name, or by its content, since `--config` may name any file. */
export function isMcpConfig(relative: string, text: string): boolean {
  if (MCP_CONFIG.test(relative) || CONTINUE_BLOCK.test(relative)) return true;
  if (!/\.(?:jsonc?|ya?ml|code-workspace)$/i.test(relative)) return false;
  return SERVER_LIST.test(text) || (VSCODE_LIST.test(text) && VSCODE_SIGN.test(text));
}

/** Where Pannier keeps tokens, approvals and chats, if that is in this folder, as it is for a chat in the home folder. */
function ownDataIn(root: Root): string | undefined {
  const { data } = findHome();
  const relative = relativeInside(root.real, existsSync(data) ? realpathSync.native(data) : data);
  return relative && `${fold(relative)}/`;
}

interface Rules {
  ignored: IgnoreRules;
  ownData?: string;
}

/** Decides what the model may see unasked. It keeps the ignore files that it reads, so make one for each job. */
export class Privacy {
  private readonly rules = new Map<Root, Rules>();

  private rulesOf(root: Root): Rules {
    const rules = this.rules.get(root) ?? { ignored: new IgnoreRules(root.real), ownData: ownDataIn(root) };
    this.rules.set(root, rules);
    return rules;
  }

  /** Why even the name is kept from the model, if it is. */
  whyHidden({ root, relative }: Place, isFolder = false): string | undefined {
    // A source folder may well be called `credentials` or `api.key`.
    if (SECRET.test(isFolder ? `${relative}/` : relative.replace(SAMPLE, ''))) return 'may hold secrets';
    const { ignored, ownData } = this.rulesOf(root);
    if (ownData && `${fold(relative)}/`.startsWith(ownData)) return 'may hold secrets';
    return NOISE.test(relative) || ignored.ignores(relative, isFolder) ? 'is ignored' : undefined;
  }

  /** Why the content is kept from the model, if it is. */
  whyPrivate(place: Place, text: string): string | undefined {
    const secret = isMcpConfig(place.relative, text) || PRIVATE_KEY.test(text);
    return this.whyHidden(place) ?? (secret ? 'may hold secrets' : undefined);
  }
}

/** The approval that showing `place` needs, given why it is private. No earlier or blanket approval covers it. */
export function consentFor(place: Place, why: string | undefined, userTexts: string[]): ApprovalNeed | undefined {
  if (!why || userTexts.some((text) => names(text, place))) return undefined;
  return { reason: `${labelOf(place)} ${why}, and the model would see what is in it.` };
}

/** Whether `text` has the whole path, standing alone: `process.env` and `.env.example` do not name `.env`. */
function names(text: string, place: Place): boolean {
  const plain = (value: string): string => fold(value).replaceAll('\\', '/');
  return [labelOf(place), pathOf(place)].some((name) => {
    const escaped = plain(name).replace(/[.*+?^${}()|[\]]/g, '\\$&');
    // A bare word such as "credentials" is only a file's name when it is marked as one.
    const before = /[./_]/.test(name) ? String.raw`(?:^|[\s"'“‘\`(,@])(?:\./)?` : String.raw`(?:["'\`@]|(?:^|\s)\./)`;
    return new RegExp(String.raw`${before}${escaped}(?=$|[\s"'”’\`),;:?!]|\.(?:\s|$))`).test(plain(text));
  });
}
