import { chmodSync } from 'node:fs';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { archiveNames, cachedInstaller } from '../../scripts/openshift/download';
import { Installer } from '../../scripts/openshift/installer';
import { NotYet, poll } from '../../scripts/support/poll';
import { request } from '../../scripts/support/request';
import { Terraform } from '../../scripts/support/terraform';
import { scratchFolder, writeFiles } from '../support/scratch';

const RELEASE = { version: '4.20.2', architecture: 'amd64' } as const;
let said: string[];

beforeEach(() => {
  // Only the reminders' clock is ours to turn.
  jest.useFakeTimers({
    doNotFake: ['setTimeout', 'clearTimeout', 'setImmediate', 'nextTick', 'queueMicrotask'],
  });
  said = [];
  jest.spyOn(console, 'error').mockImplementation((line) => said.push(line));
  jest.spyOn(console, 'log').mockImplementation(() => undefined);
});
afterEach(() => {
  jest.useRealTimers();
  jest.restoreAllMocks();
});

/** Lets minutes pass until the reminder matches. */
async function hear(reminder: RegExp) {
  for (let minute = 0; minute < 500 && !reminder.test(said.at(-1) ?? ''); minute++) {
    await new Promise((resolve) => setTimeout(resolve, 20));
    jest.advanceTimersByTime(60_000);
  }
  expect(said.at(-1)).toMatch(reminder);
}

async function serve(reply: (path: string, response: ServerResponse) => void) {
  const server = createServer(({ url }, response) => {
    response.setHeader('connection', 'close');
    reply(url!, response);
  }).unref();
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** A program that prints `line` and then runs until it is released. */
function slowProgram(line: string) {
  const folder = scratchFolder({
    program: `#!${process.execPath}
      if (process.argv[2] === 'version') return console.log('openshift-install 4.20.2');
      console.log(${JSON.stringify(line)});
      setInterval(() => require('fs').existsSync(__dirname + '/done') && process.exit(), 20);`,
  });
  const path = join(folder, 'program');
  chmodSync(path, 0o755);
  return { folder, path, release: () => writeFiles(folder, { done: '' }) };
}

describe('once a minute, a wait says what it waits for and how far it is', () => {
  test.each([
    ['2 of 3 are ready', 'Waiting for the workers (1m of at most 24h): 2 of 3 are ready'],
    [undefined, 'Waiting for the workers (1m of at most 24h)'],
  ])('a poll with the obstacle %s, and no longer once it has ended', async (obstacle, line) => {
    const patience = { goal: 'the workers', timeout: '24h', remedy: '', longestPauseMs: 5 };
    const waiting = poll(patience, async () => said.length > 0 || new NotYet(obstacle));
    await hear(/^Waiting/);
    await waiting;
    jest.advanceTimersByTime(600_000);
    expect(said).toEqual([line]);
  });

  test('a request without a reply, leaving out its query', async () => {
    let answer: () => void;
    let arrived: () => void;
    const arrival = new Promise<void>((resolve) => (arrived = resolve));
    const origin = await serve((_, response) => {
      answer = () => response.end();
      arrived();
    });
    const pending = request(`${origin}/clusters?token=secret`);
    await arrival;
    await hear(/^Waiting for a reply to GET http:\S+\/clusters \(1m\)$/);
    answer!();
    await pending;
  });

  test('the download of the installer', async () => {
    const [name] = archiveNames(RELEASE, process);
    let finish: () => void;
    const mirror = await serve((path, response) => {
      if (path.endsWith('.txt')) return void response.end(`${'0'.repeat(64)}  ${name}\n`);
      response.writeHead(200, { 'content-length': 3e6 }).write(Buffer.alloc(2e6));
      finish = () => response.end(Buffer.alloc(1e6));
    });
    jest.replaceProperty(process, 'env', { ...process.env, XDG_CACHE_HOME: scratchFolder() });
    const download = cachedInstaller({ ...RELEASE, mirror });
    await hear(/^Waiting for the download of openshift-install-\S+ \(\d+m\): 2 of 3 MB$/);
    finish!();
    await expect(download).rejects.toThrow('checksum');
  });

  test('a silent installer, without its secrets', async () => {
    const { folder, path, release } = slowProgram('level=info msg=Waiting up to 45m for hunter2');
    const installer = await Installer.open({ ...RELEASE, path });
    const running = installer.run('wait-for install-complete', folder, { secrets: ['hunter2'] });
    await hear(
      /^Waiting for openshift-install wait-for install-complete \(\d+m\): Waiting up to 45m for \*{3}$/,
    ).finally(release);
    await running;
  });

  test('Terraform, while a command runs it', async () => {
    const { folder, path, release } = slowProgram('');
    jest.replaceProperty(process, 'env', { ...process.env, TERRAFORM_BINARY_NAME: path });
    const running = new Terraform(folder).run('providers', 'lock');
    await hear(/^Waiting for terraform providers lock \(1m\)$/).finally(release);
    await running;
  });
});
