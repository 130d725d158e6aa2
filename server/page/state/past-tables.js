// The tournaments that this browser has been in. A table can be reached only by its link.

/** @import { Table } from "../protocol" */
import { ifStorageWorks } from "../lib/storage.js";

const KEPT_TABLES = 20;

/** @typedef {Pick<Table, "tournament" | "mode" | "rounds"> & { room: string, seenAt: number }} PastTable */

/** @type {string | undefined} */
let lastRemembered;

/** The latest first. @returns {PastTable[]} */
export const pastTables = () => ifStorageWorks(() => JSON.parse(localStorage.getItem("past tables") ?? "[]")) ?? [];

/** Keeps the link to a room's table, once that link works. @param {{ code: string, table?: Table | null }} room */
export function rememberTable({ code, table }) {
  if (!table?.stored || table.played.length === 0 || table.tournament === lastRemembered) return;
  const { tournament, mode, rounds } = table;
  lastRemembered = tournament;
  const others = pastTables().filter((past) => past.tournament !== tournament);
  const tables = [{ tournament, mode, rounds, room: code, seenAt: Date.now() }, ...others].slice(0, KEPT_TABLES);
  ifStorageWorks(() => localStorage.setItem("past tables", JSON.stringify(tables)));
}
