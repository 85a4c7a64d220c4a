import { Marks } from './config/marks.ts';

/** Sees the saved marks, but saves none. */
export class PassingMarks extends Marks {
  private readonly passing = new Set<string>();

  override has(key: string): boolean {
    return this.passing.has(key) || super.has(key);
  }

  override async add(key: string): Promise<void> {
    this.passing.add(key);
  }
}
