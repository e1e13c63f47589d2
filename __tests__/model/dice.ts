import { createHash } from 'node:crypto';

/** Random choices that depend on nothing but the seed. */
export class Dice {
  private rolls = 0;

  constructor(private readonly seed: string) {}

  below(limit: number) {
    const hash = createHash('sha256').update(`${this.seed}/${this.rolls++}`).digest();
    return hash.readUInt32BE() % limit;
  }

  chance(percent: number) {
    return this.below(100) < percent;
  }

  pick<Item>(items: readonly Item[]) {
    return items[this.below(items.length)]!;
  }

  /** Each item, or not. */
  some<Item>(items: readonly Item[]) {
    return items.filter(() => this.chance(50));
  }

  weighted<Name extends string>(weights: Record<Name, number>) {
    const entries = Object.entries<number>(weights);
    return this.pick(entries.flatMap(([name, weight]) => Array<Name>(weight).fill(name as Name)));
  }
}
