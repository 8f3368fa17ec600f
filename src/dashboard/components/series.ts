const SERIES_COUNT = 6;

/** Colours that tell speakers or models apart, and are dark or light enough for text. */
export const seriesColour = (index: number) => `var(--series-${index % SERIES_COUNT})`;
