import type { Writable } from 'node:stream';

/** Waits for a reader to catch up. False if it goes away, or has not done so in `ms`. */
export function drained(stream: Writable, ms: number): Promise<boolean> {
  if (stream.destroyed) return Promise.resolve(false);
  return new Promise((resolve) => {
    const settle = (caughtUp: boolean) => {
      clearTimeout(timer);
      stream.off('drain', onDrain).off('close', onClose);
      resolve(caughtUp);
    };
    const onDrain = () => settle(true);
    const onClose = () => settle(false);
    const timer = setTimeout(onClose, ms);
    stream.on('drain', onDrain).on('close', onClose);
  });
}
