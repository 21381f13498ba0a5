import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { SkillrailError } from '../core/errors.js';

/** Marks a file as one that this module wrote, and so may write again. "SKRL" in ASCII. */
const APPLICATION_ID = 0x534b524c;
const DAYS = 84;
const DAY_MS = 86_400_000;

const products = [
  { name: 'Standing Desk', price: 549, perDay: 5, growth: 0.5 },
  { name: 'Ergonomic Chair', price: 389, perDay: 7, growth: 0 },
  { name: 'Monitor Arm', price: 89.5, perDay: 14, growth: -0.3 },
  { name: 'Mechanical Keyboard', price: 129, perDay: 12, growth: 0.2 },
  { name: 'Desk Lamp', price: 45.9, perDay: 16, growth: 0 },
  { name: 'Cable Tray', price: 24.99, perDay: 11, growth: -0.1 },
  { name: 'Walking Pad', price: 429, perDay: 5, growth: 0, onSaleForDays: 5 },
];

/** Made-up data for the shipped skills. It is the same for the same `today`. */
export function writeSampleData(file: string, today: string): void {
  const isNew = !existsSync(file);
  mkdirSync(dirname(file), { recursive: true });
  const db = new Sqlite(file);
  try {
    if (!isNew && db.pragma('application_id', { simple: true }) !== APPLICATION_ID) {
      throw new SkillrailError(
        'invalid_input',
        `${file} was not made by "skillrail sample-data", so it was left alone.`,
        {
          fix: 'Remove "sample: true" from that database, or point it at a new file.',
        },
      );
    }
    db.pragma(`application_id = ${APPLICATION_ID}`);
    db.transaction(() => writeSales(db, today))();
  } finally {
    db.close();
  }
}

function writeSales(db: Sqlite.Database, today: string): void {
  db.exec(`
    DROP TABLE IF EXISTS sales;
    CREATE TABLE sales (id INTEGER PRIMARY KEY, date TEXT NOT NULL, product_name TEXT NOT NULL, amount REAL NOT NULL);
  `);
  const insert = db.prepare('INSERT INTO sales (date, product_name, amount) VALUES (?, ?, ?)');
  const random = seededRandom(1);
  for (let age = DAYS - 1; age >= 0; age--) {
    for (const { name, price, perDay, growth, onSaleForDays = DAYS } of products) {
      if (age >= onSaleForDays) continue;
      const orders = Math.round(perDay * (1 - (growth * age) / DAYS) * (0.5 + random()));
      for (let order = 0; order < orders; order++)
        insert.run(daysBefore(today, age), name, price * (random() < 0.15 ? 2 : 1));
    }
  }
}

function daysBefore(date: string, days: number): string {
  return new Date(Date.parse(date) - days * DAY_MS).toISOString().slice(0, 10);
}

/** A Lehmer generator, in [0, 1). */
function seededRandom(seed: number): () => number {
  const modulus = 2 ** 31 - 1;
  let state = seed;
  return () => (state = (state * 48_271) % modulus) / modulus;
}
