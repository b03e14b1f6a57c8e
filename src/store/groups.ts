interface Waiting<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

export interface GroupRules {
  /** A group this large starts at once, so that it is worked on while the next is gathered. */
  readonly full?: number;
  /** Whether a full group may start before the last has ended. */
  overlaps?(): boolean;
}

/** Gathers work that costs little more for many items than for one, and runs it in groups. */
export class Groups<Item, Result> {
  #waiting: Waiting<Item, Result>[] = [];
  readonly #running = new Set<Promise<void>>();
  #nextTurn: NodeJS.Immediate | undefined;

  constructor(
    /** Gives a result for each item, in order. It is never called from within `add`. */
    private readonly run: (items: Item[]) => Promise<Result[]>,
    private readonly rules: GroupRules = {},
  ) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#waiting.push({ item, resolve, reject }) === this.rules.full) queueMicrotask(() => this.#consider());
      else if (this.#waiting.length === 1) this.#consider();
    });
  }

  /** Resolves when no item is left. */
  async done(): Promise<void> {
    while (this.#running.size > 0 || this.#waiting.length > 0) {
      if (this.#running.size === 0) this.#start();
      await Promise.all(this.#running);
    }
  }

  #consider(): void {
    const isFree = this.#running.size === 0;
    if (this.#waiting.length >= (this.rules.full ?? Number.POSITIVE_INFINITY)) {
      if (isFree || this.rules.overlaps?.()) this.#start();
    } else if (isFree && this.#waiting.length > 0) {
      // Requests that are already in the sockets' buffers get to join this group.
      this.#nextTurn ??= setImmediate(() => this.#start());
    }
  }

  #start(): void {
    clearImmediate(this.#nextTurn);
    this.#nextTurn = undefined;
    const group = this.#waiting;
    this.#waiting = [];
    const running = this.#settle(group).then(() => {
      this.#running.delete(running);
      this.#consider();
    });
    this.#running.add(running);
  }

  async #settle(group: Waiting<Item, Result>[]): Promise<void> {
    try {
      const results = await this.run(group.map(({ item }) => item));
      for (const [index, { resolve }] of group.entries()) resolve(results[index] as Result);
    } catch (error) {
      for (const { reject } of group) reject(error);
    }
  }
}
