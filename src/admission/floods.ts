/** Refusals that go on for this long, with no pause as long, are a flood and not a burst. */
const FLOOD_MS = 5000;

/** Knows which organisations keep sending more than a queue can take. */
export class Floods {
  private readonly runs = new Map<string, { firstMs: number; lastMs: number }>();

  noteRefusal(organisationId: string, nowMs = performance.now()): void {
    const firstMs = this.runOf(organisationId, nowMs)?.firstMs ?? nowMs;
    this.runs.set(organisationId, { firstMs, lastMs: nowMs });
  }

  comesFrom(organisationId: string, nowMs = performance.now()): boolean {
    const run = this.runOf(organisationId, nowMs);
    return run !== undefined && run.lastMs - run.firstMs >= FLOOD_MS;
  }

  private runOf(organisationId: string, nowMs: number) {
    const run = this.runs.get(organisationId);
    if (run && nowMs - run.lastMs >= FLOOD_MS) this.runs.delete(organisationId);
    return this.runs.get(organisationId);
  }
}
