// Drives the game, whether or not the tab is seen.

/** After this many milliseconds with no animation frame, the metronome stands in. */
const patience = 40;

const script = "play/metronome.js";

/**
 * @param {(draw: boolean) => void} beat is called on each animation frame, or else about 60 times a second
 * @returns {() => void} lets a hidden tab rest, once there is nothing left to play
 */
export function keepTime(beat) {
  let lastFrame = 0;
  requestAnimationFrame(function frame() {
    requestAnimationFrame(frame);
    lastFrame = performance.now();
    beat(true);
  });

  const policy = Reflect.get(globalThis, "trustedTypes")?.createPolicy("metronome", { createScriptURL: () => script });
  const metronome = new Worker(policy?.createScriptURL(script) ?? script);
  metronome.onmessage = () => {
    if (performance.now() - lastFrame > patience) beat(false);
  };
  return () => metronome.terminate();
}
