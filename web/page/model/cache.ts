/** Keeps a value until its key changes. */
export class Cache<T> {
  private entry?: { key: unknown[]; value: T };

  constructor(private readonly release?: (value: T) => void) {}

  get(key: unknown[], make: () => T): T {
    const { entry } = this;
    if (entry && key.every((part, i) => part === entry.key[i])) return entry.value;
    this.entry = undefined;
    if (entry) this.release?.(entry.value);
    this.entry = { key, value: make() };
    return this.entry.value;
  }
}
