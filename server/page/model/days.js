// The days of the daily boards. A day is in UTC, and is written as in `2027-01-31`.

const DAY_MS = 24 * 60 * 60 * 1000;

/**
 * @param {string} day
 * @param {number} days
 */
export const addDays = (day, days) => new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** This goes by the device's clock, and only decides which links to offer. @param {string} day */
export const hasDayEnded = (day) => Date.now() >= Date.parse(day) + DAY_MS;
