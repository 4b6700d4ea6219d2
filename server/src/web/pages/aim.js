// What someone is aiming at must not change under their finger.

/** A click this soon after something has changed was meant for what was there before. */
export const INPUT_PAUSE_MS = 400;
/** Someone is taken to be aiming for this long after they last pointed. */
const AIMING_MS = 4000;

/**
 * Returns a function that tells whether someone is aiming at this element now.
 * @param {HTMLElement} element
 * @param {() => void} changed It is called when they begin, and when they have stopped.
 */
export function watchAim(element, changed) {
  let isAiming = false;
  let timer = 0;
  /** @param {boolean} isNow */
  const set = (isNow) => {
    if (isAiming === isNow) return;
    isAiming = isNow;
    changed();
  };
  const aim = () => {
    clearTimeout(timer);
    timer = setTimeout(() => set(false), AIMING_MS);
    set(true);
  };
  for (const type of ["pointermove", "pointerdown", "touchmove", "wheel", "keydown"]) {
    element.addEventListener(type, aim, { passive: true });
  }
  return () => isAiming;
}
