import type { StoredEvent } from '../../protocol/events.ts';

/** The events with an end for each call and turn that a crash or a damaged line left without one. */
export function closeUnfinished(events: StoredEvent[]): StoredEvent[] {
  const closed: StoredEvent[] = [];
  const startedCalls = new Map<string, boolean>();
  let inTurn = false;
  const closeCalls = (): void => {
    for (const [call, started] of startedCalls) {
      const text = started
        ? 'Pannier stopped while this call ran, so its outcome is unknown. It was not run again.'
        : 'Pannier stopped before this call ran.';
      closed.push({
        type: 'call-ended',
        call,
        outcome: started ? 'unknown' : 'cancelled',
        output: { text, isError: true },
        ms: 0,
      });
    }
    startedCalls.clear();
  };
  const closeTurn = (): void => {
    closeCalls();
    if (inTurn) closed.push({ type: 'turn-ended', outcome: 'interrupted', ms: 0 });
    inTurn = false;
  };
  for (const event of events) {
    if (event.type === 'turn-started' || event.type === 'rewound') closeTurn();
    if (event.type === 'reply' || event.type === 'turn-ended') closeCalls();
    closed.push(event);
    if (event.type === 'turn-started' || event.type === 'turn-ended') inTurn = event.type === 'turn-started';
    if (event.type === 'reply') for (const { id } of event.calls) startedCalls.set(id, false);
    if (event.type === 'call-started') startedCalls.set(event.call, true);
    if (event.type === 'call-ended') startedCalls.delete(event.call);
  }
  closeTurn();
  return closed;
}
