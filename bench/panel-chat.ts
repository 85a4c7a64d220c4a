import type { StoredEvent } from '../src/protocol/events.ts';

const SECTION = `## Finding the route

The planner in \`src/route.ts\` reads each day's **distance** and climb, then picks the nearest campsite. It prefers quiet roads, and falls back to the coast road when none is within reach.

- Load the map tiles for the day
- Rank the campsites by *distance*
- Keep the best three

\`\`\`ts
export function plan(days: Day[]): Stop[] {
  // Shortest first.
  return days.map((day) => nearest(day.end, 'campsite')).slice(0, 3);
}
\`\`\`

`;

/** Markdown of about `chars` characters, with the mix of blocks that answers have. */
export function mixedAnswer(chars: number): string {
  return SECTION.repeat(Math.ceil(chars / SECTION.length));
}

/** Every 25th answer is 45 KB, the last among them, and the last turn has a 5 MB tool result. */
export function longChat(turns: number): StoredEvent[] {
  const call = { id: 'call00001', name: 'read_file', arguments: { path: 'log.txt' } };
  const largeResult: StoredEvent[] = [
    { type: 'reply', text: '', thinking: '', calls: [call] },
    { type: 'call-started', call: call.id },
    {
      type: 'call-ended',
      call: call.id,
      outcome: 'ok',
      output: { text: 'A line of the log, 25 B.\n'.repeat(200_000) },
      ms: 40,
    },
  ];
  return Array.from({ length: turns }, (_, index) => index + 1).flatMap((turn): StoredEvent[] => [
    {
      type: 'turn-started',
      turn: `turn-${turn}`,
      at: new Date(0).toISOString(),
      model: 'model',
      message: { text: `Question ${turn}` },
    },
    ...(turn === turns ? largeResult : []),
    { type: 'reply', text: mixedAnswer(turn % 25 === 0 ? 45_000 : 400), thinking: '', calls: [] },
    { type: 'turn-ended', outcome: 'answered', ms: 1000 },
  ]);
}
