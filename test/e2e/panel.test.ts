import { mkdirSync } from 'node:fs';
import { answerTests } from './panel/answers.ts';
import { chatTests } from './panel/chats.ts';
import { firstRunTests } from './panel/first-run.ts';
import { inputTests } from './panel/input.ts';
import { openWindow, type Window } from './panel/window.ts';

// Starting VS Code is the slow part, so these share one window, and run in this order.
describe('the side panel', function () {
  this.timeout(180_000);
  const window = {} as Window;

  before(async () => Object.assign(window, await openWindow()));
  afterEach(async function () {
    const { state, title } = this.currentTest!;
    if (state === 'failed') {
      mkdirSync('.cache/failures', { recursive: true });
      await window.page.screenshot({ path: `.cache/failures/${title.replace(/\W+/g, '-')}.png` });
      for (let open = 0; open < 3; open++) await window.page.keyboard.press('Escape');
      // The test may have failed with another view in the side bar.
      await window.openPanel();
      await window.titleAction('New chat');
      await window.panel.locator('.welcome').waitFor();
    }
    window.ollama.script.length = 0;
  });
  after(() => window.close?.());

  describe('first run', () => firstRunTests(window));
  for (const [name, tests] of Object.entries({ answers: answerTests, input: inputTests, chats: chatTests })) {
    describe(name, () => {
      beforeEach(() => window.newChat());
      tests(window);
    });
  }
});
