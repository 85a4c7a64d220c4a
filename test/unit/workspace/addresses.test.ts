import assert from 'node:assert/strict';
import { checkedAddresses } from '../../../src/core/workspace/web/guard.ts';
import { open, refusal } from './support.ts';

// Nothing here connects anywhere: the guard only sorts what a stubbed resolver says.
const resolvingTo =
  (...addresses: string[]) =>
  async () =>
    addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));
const PAGE = new URL('http://site.test/');

describe('the address guard', () => {
  it('refuses a name with any address that is not public', async () => {
    const addresses =
      '127.0.0.1 0.0.0.0 10.0.0.1 172.16.0.1 192.168.0.1 169.254.0.1 100.64.0.1 224.0.0.1 ::1 :: fe80::1 fc00::1 fec0::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1::';
    for (const address of addresses.split(' ')) {
      await refusal(
        checkedAddresses(PAGE, { typed: [], resolve: resolvingTo('11.0.0.1', address) }),
        'private-address',
      );
    }
    const resolve = resolvingTo('11.0.0.1', '2a00::1', '64:ff9b::b00:1');
    assert.equal((await checkedAddresses(PAGE, { typed: [], resolve })).length, 3);
  });

  it('lets a typed name be private, but not link-local, on another port, or unattended', async () => {
    const reach = { typed: [PAGE], resolve: resolvingTo('10.0.0.1') };
    assert.equal((await checkedAddresses(PAGE, reach)).length, 1);
    await refusal(checkedAddresses(PAGE, { ...reach, resolve: resolvingTo('169.254.0.1') }), 'private-address');
    await refusal(checkedAddresses(new URL('http://site.test:81/'), reach), 'private-address');
    const text = await refusal(checkedAddresses(PAGE, { ...reach, allowPrivateHosts: false }), 'private-address');
    assert.match(text, /--allow-private-hosts/);
  });
});

describe('consent to fetch', () => {
  const { prepare, workspace } = open();
  const approvalFor = async (url: string, text: string) =>
    (await prepare('fetch_url', { url }, { userTexts: [text] })).approval;

  it('is given by typing that very address', async () => {
    for (const text of ['see https://site.test/a.', '(https://site.test/a)', '[it](https://site.test/a/#top)']) {
      assert.equal(await approvalFor('https://site.test/a', text), undefined, text);
    }
    for (const url of [
      'https://site.test/a?data=1',
      'https://site.test/b',
      'https://x.site.test/a',
      'site.test:81/a',
    ]) {
      assert.ok((await approvalFor(url, 'see https://site.test/a'))?.scope, url);
    }
    assert.equal((await approvalFor('notes.md', 'read notes.md'))?.scope, 'notes.md');
  });

  it('is never sought for what is not a web page', async () => {
    for (const url of ['file:///a', 'ftp://site.test', 'data:text/plain,a', 'https://me:pw@site.test', 'a b']) {
      await refusal(approvalFor(url, ''), 'bad-address');
    }
  });

  it('is offered for an address, not for a file name', () => {
    const wanted = workspace.tools.find(({ name }) => name === 'fetch_url')!.wantedFor!;
    assert.deepEqual(
      ['sum up www.site.test', 'http://localhost:3000', 'read main.py', 'mail a@example.com'].map(wanted),
      [true, true, false, false],
    );
  });
});
