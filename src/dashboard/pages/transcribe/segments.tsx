import type { Segment } from '#server/transcription/types.js';
import { Badge } from '@mantine/core';
import { type CSSProperties, Fragment, type KeyboardEvent, memo, useMemo } from 'react';
import { seriesColour } from '../../components/series.js';
import { formatClock, formatLanguage } from '../../format.js';
import classes from './segments.module.css';
import { useFollowing } from './use-following.js';

/** A seek may land a hair before the time that was asked for. */
const SEEK_SLACK = 0.01;

const numberOf = (speaker: string | null) => Number(speaker?.split('_')[1] ?? 0);

interface Props {
  segments: Segment[];
  /** Of the segments that name none. It chooses the voice of a screen reader, and the form of Chinese characters. */
  language: string;
  position: number;
  onSeek: (seconds: number) => void;
}

/** Segments overlap where people talk at once, so their order is not that of their words. */
const inOrderOfTime = (segments: Segment[]) =>
  segments
    .flatMap(({ words }, segment) => words.map(({ start }, word) => ({ start, segment, word })))
    .sort((a, b) => a.start - b.start);

const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

/** The transcript is one stop for Tab, or a long one would bury the rest of the page. The arrows move within it. */
function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = STEPS[event.key];
  if (!step) return;
  event.preventDefault();
  const times = [...event.currentTarget.querySelectorAll('button')];
  times[times.indexOf(event.target as HTMLButtonElement) + step]?.focus();
}

/** Marks the word that is being played. Only its own segment is drawn again. */
export function Segments({ segments, language, position, onSeek }: Props) {
  const places = useMemo(() => inOrderOfTime(segments), [segments]);
  const { segment: current = 0, word = -1 } =
    places.findLast(({ start }) => position > 0 && start <= position + SEEK_SLACK) ?? {};
  const frame = useFollowing(position);
  return (
    <div ref={frame} className={classes.segments} onKeyDown={moveFocus}>
      {segments.map((segment, index) => (
        <Passage
          key={index}
          segment={segment}
          language={language}
          currentWord={index === current ? word : undefined}
          onSeek={onSeek}
        />
      ))}
    </div>
  );
}

interface PassageProps extends Pick<Props, 'language' | 'onSeek'> {
  segment: Segment;
  /** Only the segment at which playback stands has one. It is -1 before the first word. */
  currentWord: number | undefined;
}

const Passage = memo(function Passage({ segment, language: mainLanguage, currentWord, onSeek }: PassageProps) {
  const { start, speaker, language, words } = segment;
  return (
    <div className={classes.segment} style={{ '--speaker': seriesColour(numberOf(speaker)) } as CSSProperties}>
      <div className={classes.heading}>
        <button
          type="button"
          tabIndex={currentWord === undefined ? -1 : 0}
          aria-label={`Play from ${formatClock(start)}`}
          onClick={() => onSeek(start)}
        >
          {formatClock(start)}
        </button>
        {speaker && <b>Speaker {numberOf(speaker) + 1}</b>}
        {language && <Badge size="sm">{formatLanguage(language)}</Badge>}
      </div>
      <p lang={language ?? mainLanguage} dir="auto">
        {words.map((word, index) => (
          <Fragment key={index}>
            {word.text.startsWith(' ') && ' '}
            <span aria-current={index === currentWord || undefined} onClick={() => onSeek(word.start)}>
              {word.text.trim()}
            </span>
          </Fragment>
        ))}
      </p>
    </div>
  );
});

/** Who speaks when. */
export const Timeline = memo(function Timeline({ segments, seconds }: { segments: Segment[]; seconds: number }) {
  const share = (time: number) => `${(100 * time) / seconds}%`;
  return (
    <svg width="100%" height={20}>
      <rect y={9} width="100%" height={2} fill="var(--mantine-color-dimmed)" />
      {segments.map(({ start, end, speaker }, index) => (
        <rect
          key={index}
          x={share(start)}
          width={share(end - start)}
          height={20}
          rx={4}
          fill={seriesColour(numberOf(speaker))}
        />
      ))}
    </svg>
  );
});
