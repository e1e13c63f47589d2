import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../scratch';

/** A clock that tests move forward, for the stand-in and for Node processes started afterwards. */
export class Clock {
  private offsetMs = 0;
  private readonly preload = join(scratchFolder({ 'clock.js': '' }), 'clock.js');
  readonly env = { NODE_OPTIONS: `--require ${JSON.stringify(this.preload)}` };

  now = () => Date.now() + this.offsetMs;

  advance(hours: number) {
    this.offsetMs += hours * 3600_000;
    writeFileSync(
      this.preload,
      `const Real = Date;
      const realNow = Real.now;
      Real.now = () => realNow() + ${this.offsetMs};
      globalThis.Date = new Proxy(Real, {
        construct: (_, args, target) => Reflect.construct(Real, args.length ? args : [Real.now()], target),
      });`,
    );
  }
}
