// A worker that beats at 60 Hz. A hidden tab gets no animation frames and slow timers, but a worker's run on.

setInterval(() => postMessage(null), 1000 / 60);
