import assert from 'node:assert/strict';
import fc from 'fast-check';
import { estimateTokens } from '../../../src/core/ollama/tokens.ts';
import { describeServers } from '../../../src/core/tools/selection/overview.ts';
import { tool, TOOLS } from './tools.ts';

describe('describeServers', () => {
  const issues = ['create_issue', 'list_issues', 'getLabel'].map((name) => tool('tracker', name, ''));
  const saying = (about: string) => issues.map((one) => ({ ...one, about }));

  it("uses a server's own words, on one line", () => {
    assert.equal(describeServers(saying('Bugs and\nplans'), 100), 'find_tools covers: tracker: Bugs and plans');
  });

  it("falls back on what its tools' names are about", () => {
    assert.equal(describeServers(issues, 100), 'find_tools covers: tracker: issue label');
    assert.equal(describeServers(saying('Tracker MCP Server'), 100), 'find_tools covers: tracker: issue label');
  });

  it('drops purposes before it drops names', () => {
    assert.equal(describeServers(TOOLS, 17), 'find_tools covers: disk; web; tracker; chatter; handbook; sky; rail');
  });

  it('keeps to its budget', () => {
    const servers = fc.array(fc.tuple(fc.string({ unit: 'binary' }), fc.string({ maxLength: 200 })), { maxLength: 50 });
    const property = fc.property(servers, fc.nat(150), (all, budget) => {
      const tools = all.map(([server, about]) => ({ ...tool(server, 'do_work', ''), about }));
      assert.ok(estimateTokens(describeServers(tools, budget)) <= budget);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});
