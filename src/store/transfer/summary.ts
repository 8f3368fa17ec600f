export interface Summary {
  rows: number;
  files: number;
  /** Files that the original should have had. Their rows are copied all the same. */
  missing: string[];
}
