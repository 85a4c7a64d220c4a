import { scratch } from '../support/scratch.ts';
import { cleanUp } from '../support/servers/harness.ts';
import { modelTests } from './editor/models.ts';
import { participantTests } from './editor/participant.ts';
import { serverRequestTests } from './editor/server-requests.ts';
import { serverTests } from './editor/servers.ts';
import { openWindow, type Window } from './editor/window.ts';

// Starting VS Code is the slow part, so these share one window.
describe('the packaged extension', function () {
  this.timeout(180_000);
  const window = {} as Window;

  before(async () => {
    const workspace = scratch({ 'notes.txt': 'The ferry leaves at 09:40.\n', 'plan.txt': 'Pack the tent.\n' });
    Object.assign(window, await openWindow({ workspace }));
  });
  afterEach(function () {
    return window.tidy(this.currentTest!);
  });
  after(() => window.close?.().finally(cleanUp));

  describe('servers', () => serverTests(window));
  describe('@pannier', () => participantTests(window));
  describe('what servers ask for', () => serverRequestTests(window));
  describe('models', () => modelTests(window));
});
