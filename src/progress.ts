/** Told how far a long step, such as a download, has come: from 0 to 1, and 1 when the step is over. */
export type ProgressListener = (step: string, fraction: number) => void;
