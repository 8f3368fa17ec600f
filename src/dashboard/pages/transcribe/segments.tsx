import type { Segment } from '#server/transcription/types.js';
import { Badge } from '@mantine/core';
import { type CSSProperties, Fragment, memo, useEffect, useRef } from 'react';
import { seriesColour } from '../../components/series.js';
import { formatClock, formatLanguage } from '../../format.js';
import classes from './segments.module.css';

/** A seek may land a hair before the time that was asked for. */
const SEEK_SLACK = 0.01;

const numberOf = (speaker: string | null) => Number(speaker?.split('_')[1] ?? 0);

interface Props {
  segments: Segment[];
  position: number;
  onSeek: (seconds: number) => void;
}

/** Marks the word that is being played, and keeps it in view. Only its own segment is drawn again. */
export function Segments({ segments, position, onSeek }: Props) {
  const hasBegun = ({ start }: { start: number }) => position > 0 && start <= position + SEEK_SLACK;
  const current = segments.findLastIndex(hasBegun);
  const word = segments[current]?.words.findLastIndex(hasBegun) ?? -1;

  const frame = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const [box, mark] = [frame.current, frame.current?.querySelector<HTMLElement>('[aria-current]')];
    if (!box || !mark) return;
    const fromTop = mark.offsetTop - box.scrollTop;
    const isInView = fromTop >= 0 && fromTop + mark.offsetHeight <= box.clientHeight;
    if (!isInView) box.scrollTo({ top: mark.offsetTop - box.clientHeight / 3 });
  }, [current, word]);

  return (
    <div ref={frame} className={classes.segments}>
      {segments.map((segment, index) => (
        <Passage key={index} segment={segment} currentWord={index === current ? word : -1} onSeek={onSeek} />
      ))}
    </div>
  );
}

type PassageProps = Pick<Props, 'onSeek'> & { segment: Segment; currentWord: number };

/** The keyboard seeks by segment, since a stop at every word would bury the rest of the page. */
const Passage = memo(function Passage({ segment, currentWord, onSeek }: PassageProps) {
  const { start, speaker, language, words } = segment;
  return (
    <div className={classes.segment} style={{ '--speaker': seriesColour(numberOf(speaker)) } as CSSProperties}>
      <div className={classes.heading}>
        <button type="button" aria-label={`Play from ${formatClock(start)}`} onClick={() => onSeek(start)}>
          {formatClock(start)}
        </button>
        {speaker && <b>Speaker {numberOf(speaker) + 1}</b>}
        {language && <Badge size="sm">{formatLanguage(language)}</Badge>}
      </div>
      <p lang={language ?? undefined} dir="auto">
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
