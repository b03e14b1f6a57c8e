/** A queue in which callers take turns, so that one caller's backlog does not hold up another's single item. */
export class FairQueue<Item> {
  /** A map keeps its keys in the order of insertion, which is the order of turns. */
  readonly #lines = new Map<string, Set<Item>>();
  #size = 0;

  get size(): number {
    return this.#size;
  }

  sizeOf(caller: string): number {
    return this.#lines.get(caller)?.size ?? 0;
  }

  add(caller: string, item: Item): void {
    this.#lines.set(caller, (this.#lines.get(caller) ?? new Set<Item>()).add(item));
    this.#size++;
  }

  remove(caller: string, item: Item): void {
    const line = this.#lines.get(caller);
    if (line?.delete(item)) this.#size--;
    if (line?.size === 0) this.#lines.delete(caller);
  }

  take(): Item | undefined {
    const [turn] = this.#lines;
    if (!turn) return undefined;
    const [caller, line] = turn;
    const [item] = line;
    this.#lines.delete(caller);
    this.#lines.set(caller, line);
    this.remove(caller, item as Item);
    return item;
  }
}
