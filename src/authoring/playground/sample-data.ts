import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import type { Config } from '../../catalog/index.js';
import { DAY_MS } from '../../core/duration.js';
import { SkillrailError } from '../../core/errors.js';

/** Marks a database that this module wrote, and so may overwrite. "SKRL" in ASCII. */
const APPLICATION_ID = 0x534b524c;
const DAYS = 84;

const products = [
  { name: 'Standing Desk', price: 549, perDay: 5, growth: 0.5 },
  { name: 'Ergonomic Chair', price: 389, perDay: 7, growth: 0 },
  { name: 'Monitor Arm', price: 89.5, perDay: 14, growth: -0.3 },
  { name: 'Mechanical Keyboard', price: 129, perDay: 12, growth: 0.2 },
  { name: 'Desk Lamp', price: 45.9, perDay: 16, growth: 0 },
  { name: 'Cable Tray', price: 24.99, perDay: 11, growth: -0.1 },
  { name: 'Walking Pad', price: 429, perDay: 5, growth: 0, onSaleForDays: 5 },
];

const CUSTOMERS = 120;
const plans = ['free', 'free', 'team', 'team', 'enterprise'];
const features = ['reports', 'export', 'alerts', 'api'];

/** Given and family names are paired at random. The phone numbers are in unassigned ranges. */
const regions = [
  {
    region: 'asia',
    given: ['서연', '민준', '하윤', '도현', '지우'],
    family: ['김', '이', '박', '최', '정'],
    familyFirst: true,
    phone: '010-0000-00',
  },
  {
    region: 'europe',
    given: ['Zoë', 'Mateo', 'Ingrid', 'Luca'],
    family: ['Müller', "O'Brien", 'Novak', 'García'],
    phone: '020 7946 00',
  },
  {
    region: 'americas',
    given: ['Avery', 'João', 'Maya', 'Noah'],
    family: ['Carter', 'Silva', 'Nguyen', 'Reyes'],
    phone: '(202) 555-01',
  },
];

/** The files of the SQLite databases that are marked `sample`. */
export function sampleFiles({ databases }: Config): string[] {
  const samples = Object.values(databases).filter(
    ({ sample, url }) => sample && url.startsWith('sqlite:'),
  );
  return [...new Set(samples.map(({ url }) => url.slice('sqlite:'.length)))];
}

/** Writes made-up data for the shipped skills. The same `today` gives the same data. */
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
    db.transaction(() => {
      writeSales(db, today);
      writeCustomers(db, today);
      writeSubscriptions(db, today);
    })();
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

function writeCustomers(db: Sqlite.Database, today: string): void {
  db.exec(`
    DROP TABLE IF EXISTS customers;
    CREATE TABLE customers (
      id INTEGER PRIMARY KEY, name TEXT NOT NULL, region TEXT NOT NULL, plan TEXT NOT NULL,
      signed_up_on TEXT NOT NULL, email TEXT NOT NULL, phone TEXT, birth_date TEXT
    );
  `);
  const insert = db.prepare('INSERT INTO customers VALUES (?, ?, ?, ?, ?, ?, ?, ?)');
  const random = seededRandom(2);
  const below = (bound: number): number => Math.floor(random() * bound);
  const pick = <T>(items: T[]): T => items[below(items.length)] as T;
  for (let id = 1; id <= CUSTOMERS; id++) {
    const { region, given, family, familyFirst, phone } = pick(regions);
    insert.run(
      id,
      familyFirst ? pick(family) + pick(given) : `${pick(given)} ${pick(family)}`,
      region,
      pick(plans),
      daysBefore(today, (CUSTOMERS - id) * 6 + below(6)),
      `customer${id}@example.com`,
      random() < 0.8 ? phone + String(id % 100).padStart(2, '0') : null,
      daysBefore('2004-12-31', below(40 * 365)),
    );
  }
}

/** Every ninth customer has left, most of them after their usage faded. */
function writeSubscriptions(db: Sqlite.Database, today: string): void {
  db.exec(`
    DROP TABLE IF EXISTS subscriptions;
    DROP TABLE IF EXISTS usage_logs;
    CREATE TABLE subscriptions (
      customer_id INTEGER PRIMARY KEY, plan TEXT NOT NULL, monthly_fee REAL NOT NULL,
      started_on TEXT NOT NULL, cancelled_on TEXT
    );
    CREATE TABLE usage_logs (
      customer_id INTEGER NOT NULL, date TEXT NOT NULL, feature TEXT NOT NULL, minutes INTEGER NOT NULL
    );
    INSERT INTO subscriptions
    SELECT id, plan, CASE plan WHEN 'enterprise' THEN 900 WHEN 'team' THEN 100 ELSE 0 END, signed_up_on, NULL
    FROM customers;
  `);
  const cancel = db.prepare('UPDATE subscriptions SET cancelled_on = ? WHERE customer_id = ?');
  const insert = db.prepare('INSERT INTO usage_logs VALUES (?, ?, ?, ?)');
  const random = seededRandom(3);
  for (let id = 1; id <= CUSTOMERS; id++) {
    const hasLeft = id % 9 === 0;
    const leftDaysAgo = hasLeft ? (CUSTOMERS - id) % 41 : 0;
    if (hasLeft) cancel.run(daysBefore(today, leftDaysAgo), id);
    const used = features.slice(0, 1 + (id % features.length));
    for (let age = Math.min(DAYS, (CUSTOMERS - id) * 6); age >= leftDaysAgo; age -= 3) {
      const hasFaded = hasLeft && id % 27 !== 0 && age - leftDaysAgo < 30;
      for (const feature of used)
        insert.run(id, daysBefore(today, age), feature, Math.ceil(random() * (hasFaded ? 8 : 40)));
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
