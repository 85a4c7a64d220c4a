// A host for a test to kill: starts the servers given as JSON, says so, and waits.
import { supervise } from './harness.ts';

const { supervisor } = await supervise(JSON.parse(process.argv[2]!), { folder: process.argv[3] });
await supervisor.startAll();
console.log(
  supervisor
    .statuses()
    .map(({ state }) => state.kind)
    .join(),
);
