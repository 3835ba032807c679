const KEPT_MILLIS = 300_000;
const RATE_MILLIS = 3_000;

/** Remembers each figure that the page shows, for five minutes, and forgets one that is no longer shown. */
export class History {
  #earlier = new Map();
  #series = new Map();
  #time = 0;

  /** Begins the figures of a new moment. */
  advance(time) {
    this.#earlier = this.#series;
    this.#series = new Map();
    this.#time = time;
  }

  /** Holds on to some kinds of figures, which have no value at this moment. */
  keep(kinds) {
    [...this.#earlier]
      .filter(([key]) => kinds.includes(JSON.parse(key)[0]))
      .forEach(([key, points]) => this.#series.set(key, points));
  }

  /** Notes a figure's present value, once for each moment, and gives all that is known of it. */
  points(name, value) {
    const key = JSON.stringify(name);
    if (!this.#series.has(key)) {
      const kept = (this.#earlier.get(key) ?? []).filter(point => point.time > this.#time - KEPT_MILLIS);
      this.#series.set(key, [...kept, { time: this.#time, value }]);
    }
    return this.#series.get(key);
  }

  /** The same for a total, giving its rise a second. It is null until two values are known, and after a restart. */
  rate(name, total) {
    if (total === null) {
      return null;
    }
    const points = this.points(name, total);
    // A rate needs only the last few.
    while (points.length > 2 && points[1].time <= this.#time - RATE_MILLIS) {
      points.shift();
    }
    const [first] = points;
    return points.length < 2 || total < first.value ? null : ((total - first.value) * 1000) / (this.#time - first.time);
  }
}
