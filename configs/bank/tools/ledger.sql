-- Invented customers. Money is in cents; a credit card's balance is negative when it is owed.
CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, phone TEXT UNIQUE, pin TEXT NOT NULL);
CREATE TABLE accounts (customer INTEGER NOT NULL, kind TEXT NOT NULL, cents INTEGER NOT NULL, PRIMARY KEY (customer, kind));
CREATE TABLE entries (id INTEGER PRIMARY KEY, customer INTEGER NOT NULL, account TEXT NOT NULL, day TEXT NOT NULL, cents INTEGER NOT NULL, party TEXT NOT NULL, category TEXT);
CREATE INDEX entries_by_day ON entries (customer, day);
CREATE TABLE cards (id INTEGER PRIMARY KEY, customer INTEGER NOT NULL, kind TEXT NOT NULL, last_four TEXT NOT NULL, status TEXT NOT NULL, arrives TEXT);
CREATE TABLE bills (customer INTEGER NOT NULL, kind TEXT NOT NULL, company TEXT NOT NULL, cents INTEGER NOT NULL, due TEXT NOT NULL, PRIMARY KEY (customer, kind));
CREATE TABLE wrong_pins (call TEXT NOT NULL);
CREATE TABLE receipts (idempotency_key TEXT PRIMARY KEY, sentence TEXT NOT NULL);

INSERT INTO customers VALUES
    (1, 'Dana Whitlock', '+15555550101', '2468'),
    (2, 'Omar Castellan', '+15555550102', '7531');

INSERT INTO accounts VALUES
    (1, 'checking', 241837), (1, 'savings', 815000), (1, 'credit card', -31245),
    (2, 'checking', 60412), (2, 'savings', 132075), (2, 'credit card', -8900);

INSERT INTO cards (customer, kind, last_four, status) VALUES
    (1, 'debit', '4821', 'active'), (1, 'credit', '9035', 'active'),
    (2, 'debit', '1167', 'active'), (2, 'credit', '5590', 'frozen');

INSERT INTO bills VALUES
    (1, 'electricity', 'Brightwell Power', 8420, date('now', '+6 days')),
    (1, 'water', 'Millrace Water', 4150, date('now', '+9 days')),
    (1, 'gas', 'Hearthstone Gas', 6275, date('now', '+12 days')),
    (1, 'phone', 'Kestrel Mobile', 5500, date('now', '+15 days')),
    (1, 'internet', 'Fernlink', 6999, date('now', '+18 days')),
    (2, 'electricity', 'Brightwell Power', 11290, date('now', '+4 days')),
    (2, 'phone', 'Kestrel Mobile', 3500, date('now', '+20 days'));

INSERT INTO entries (customer, account, day, cents, party, category) VALUES
    (1, 'savings', date('now', '-24 days'), 1250, 'interest', NULL),
    (1, 'credit card', date('now', '-17 days'), -18900, 'Tern Outfitters', 'shopping'),
    (1, 'checking', date('now', '-14 days'), -9214, 'Hollis Market', 'groceries'),
    (1, 'credit card', date('now', '-11 days'), -7545, 'Casa Olmo', 'restaurants'),
    (1, 'checking', date('now', '-9 days'), 185000, 'Pinegate Payroll', NULL),
    (1, 'credit card', date('now', '-6 days'), -4800, 'Redfern Fuel', 'fuel'),
    (1, 'checking', date('now', '-4 days'), -2600, 'Metro Rail', 'travel'),
    (1, 'checking', date('now', '-2 days'), -6430, 'Hollis Market', 'groceries'),
    (1, 'checking', date('now', '-1 days'), -1275, 'Juniper Cafe', 'restaurants'),
    (2, 'checking', date('now', '-12 days'), 142000, 'Alder Works', NULL),
    (2, 'credit card', date('now', '-8 days'), -8900, 'Tern Outfitters', 'shopping'),
    (2, 'checking', date('now', '-3 days'), -5318, 'Hollis Market', 'groceries');
