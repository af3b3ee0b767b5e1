import { CancellationTokenSource, EventEmitter } from "vscode";

export interface Run {
  readonly cancellation: CancellationTokenSource;
  /** False while it waits for the user: for consent before, or a review after. */
  readonly setWorking: (working: boolean) => void;
}

/** The runs in progress in this window. */
export class ActiveRuns {
  private readonly runs = new Map<CancellationTokenSource, Promise<void>>();
  private readonly atWork = new Set<CancellationTokenSource>();
  private readonly changed = new EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  /** How many wait for the user's answer. */
  questions = 0;

  async asking<Answer>(question: Thenable<Answer>): Promise<Answer> {
    this.questions++;
    this.changed.fire();
    try {
      return await question;
    } finally {
      this.questions--;
      this.changed.fire();
    }
  }

  get any(): boolean {
    return this.runs.size > 0;
  }

  get working(): boolean {
    return this.atWork.size > 0;
  }

  async track(perform: (run: Run) => Promise<void>): Promise<void> {
    const cancellation = new CancellationTokenSource();
    const setWorking = (working: boolean): void => {
      if (working) this.atWork.add(cancellation);
      else this.atWork.delete(cancellation);
      this.changed.fire();
    };
    const ended = perform({ cancellation, setWorking }).finally(() => {
      this.runs.delete(cancellation);
      cancellation.dispose();
      setWorking(false);
    });
    this.runs.set(cancellation, ended);
    this.changed.fire();
    await ended;
  }

  async cancelAll(): Promise<void> {
    for (const cancellation of this.runs.keys()) cancellation.cancel();
    await Promise.allSettled(this.runs.values());
  }
}
