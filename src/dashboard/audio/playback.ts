/** What a player's controls need of a source of sound. Times are in seconds. */
export interface Playback {
  isPlaying: boolean;
  position: number;
  duration: number;
  toggle: () => void;
  seek: (position: number) => void;
}
