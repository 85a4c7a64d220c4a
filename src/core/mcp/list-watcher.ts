import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, RequestOptions } from '@modelcontextprotocol/client';
import { messageOf } from '../../protocol/problem.ts';
import { NEVER_MS, waitAtMost, type Deadlines } from './deadlines.ts';
import { readAbout, readPrompts, readResources, readTools } from './listing.ts';
import type { ConnectionContext } from './types.ts';

const READERS = { tools: readTools, prompts: readPrompts, resources: readResources };
type Kind = keyof typeof READERS;
const KINDS = Object.keys(READERS) as Kind[];

/** A chat needs only the tools, so it waits no longer than this for the rest. */
const GRACE_MS = 1000;
const REREAD_PAUSE_MS = 250;
const RELISTEN_MS = { first: 1000, most: 60_000 };

/** Reads a server's lists, and reads them again when it says that they have changed. */
export class ListWatcher {
  private readonly reading = new Map<Kind, Promise<void>>();
  private readonly stale = new Set<Kind>();

  constructor(
    private readonly client: Client,
    private readonly context: ConnectionContext,
    private readonly deadlines: Deadlines,
  ) {}

  async start(): Promise<void> {
    for (const kind of KINDS) {
      this.client.setNotificationHandler(`notifications/${kind}/list_changed`, () => void this.refresh(kind));
    }
    const rest = Promise.all([this.subscribe(), this.refresh('prompts'), this.refresh('resources')]);
    await this.read('tools');
    this.context.onListing({ about: readAbout(this.client, this.context) });
    await waitAtMost(GRACE_MS, rest);
  }

  /** Lets a call that changed the tools return with the new list in place. */
  async settle(): Promise<void> {
    const reading = this.reading.get('tools');
    if (reading) await waitAtMost(GRACE_MS, reading);
  }

  private refresh(kind: Kind): Promise<void> {
    return this.read(kind).catch((error: unknown) => {
      if (!this.context.signal.aborted) this.context.log(`Could not list its ${kind}: ${messageOf(error)}`);
    });
  }

  /** One read at a time for each kind; any number of changes during it cost one more. */
  private read(kind: Kind): Promise<void> {
    const running = this.reading.get(kind);
    if (running) {
      this.stale.add(kind);
      return running;
    }
    const { client, context } = this;
    const list = (signal: AbortSignal): Promise<unknown> =>
      READERS[kind](client, context, { signal, timeout: NEVER_MS } satisfies RequestOptions);
    const reading = this.deadlines
      .run(list, context.signal)
      .then((items) => context.onListing({ [kind]: items }))
      .finally(() => {
        this.reading.delete(kind);
        if (this.stale.delete(kind)) setTimeout(() => void this.refresh(kind), REREAD_PAUSE_MS).unref();
      });
    this.reading.set(kind, reading);
    return reading;
  }

  /** From 2026-07-28 changes come only to a subscriber, and the SDK does not renew a subscription that drops. */
  private async subscribe(delay = RELISTEN_MS.first): Promise<void> {
    const { client, context } = this;
    const kinds = KINDS.filter((kind) => client.getServerCapabilities()?.[kind]?.listChanged);
    if (client.getProtocolEra() !== 'modern' || kinds.length === 0) return;
    const filter = Object.fromEntries(kinds.map((kind) => [`${kind}ListChanged`, true]));
    const subscription = await client.listen(filter).catch(() => undefined);
    const began = Date.now();
    const renew = async (): Promise<void> => {
      await subscription?.closed;
      const wait = Date.now() - began > RELISTEN_MS.most ? RELISTEN_MS.first : delay;
      await sleep(wait, undefined, { signal: context.signal, ref: false });
      await this.subscribe(Math.min(2 * wait, RELISTEN_MS.most));
      if (subscription) await Promise.all(kinds.map((kind) => this.refresh(kind)));
    };
    renew().catch(() => undefined);
  }
}
