import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ToolSelector } from '../../../src/core/tools/selection/selector.ts';
import { scratch, until } from '../../support/scratch.ts';
import { offered, TOOLS } from './tools.ts';

const VAGUE = 'Is Saturday fit for kites?';

function embedder(cacheFolder = scratch()) {
  const seen: string[] = [];
  const embed = async (texts: string[]) => {
    seen.push(...texts);
    return texts.map((text) => (/weather|kites/.test(text) ? [-0.9, 0.1] : [0.1, 0.9]));
  };
  return { model: 'small', cacheFolder, embed, seen };
}

describe('selection with an embedding model', () => {
  const reaches = async (selector: ToolSelector) => (await offered(selector, VAGUE))[0] === 'get_forecast';

  it('reaches a tool that the words miss', async () => {
    assert.ok(!(await reaches(new ToolSelector(TOOLS))));
    const selector = new ToolSelector(TOOLS, embedder());
    await until(() => reaches(selector));
  });

  it('leaves the embedder alone when the words are clear', async () => {
    const embedding = embedder();
    await offered(new ToolSelector(TOOLS, embedding), 'Merge the pull request');
    assert.deepEqual(embedding.seen, []);
  });

  it('embeds each tool once, and again if the cache is damaged', async () => {
    const folder = scratch();
    const toolsEmbedded = async () => {
      const embedding = embedder(folder);
      const selector = new ToolSelector(TOOLS, embedding);
      await until(() => reaches(selector));
      return embedding.seen.filter((text) => text !== VAGUE).length;
    };
    assert.equal(await toolsEmbedded(), TOOLS.length - 1);
    assert.equal(await toolsEmbedded(), 0);
    writeFileSync(path.join(folder, readdirSync(folder)[0]!), '{"torn');
    assert.equal(await toolsEmbedded(), TOOLS.length - 1);
  });

  it('goes by the words while the embedder fails, and recovers', async () => {
    const working = embedder();
    let down = true;
    const embed = (texts: string[]) => (down ? Promise.reject(new Error('503')) : working.embed(texts));
    const selector = new ToolSelector(TOOLS, { ...working, embed });
    assert.deepEqual(await offered(selector, VAGUE), await offered(new ToolSelector(TOOLS), VAGUE));
    down = false;
    await until(() => reaches(selector));
  });

  it('goes on without an embedder that hangs, and does not ask it again meanwhile', async () => {
    let asked = 0;
    const selector = new ToolSelector(TOOLS, { ...embedder(), embed: () => new Promise(() => asked++) });
    const plain = await offered(new ToolSelector(TOOLS), VAGUE);
    assert.deepEqual([await offered(selector, VAGUE), await offered(selector, VAGUE)], [plain, plain]);
    await until(() => asked);
    assert.equal(asked, 1);
  });
});
