// End-to-end tasks, model-written, each checked by its outcome. Tune on the `tune` ones only.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';

export type ServerName = 'filesystem' | 'memory' | 'sqlite' | 'calculator';

export interface Outcome {
  answer: string;
  /** The names of the calls that ran. */
  calls: string[];
  folder: string;
  query(sql: string): Promise<string>;
}

export interface Task {
  id: string;
  split: 'tune' | 'report';
  server: ServerName;
  question: string;
  check(outcome: Outcome): boolean | Promise<boolean>;
}

export const FILES: Record<string, string> = {
  'notes.txt': 'Trip plan\nWe cycle from Ghent to Bruges on 14 May.\nThe budget is 320 euros.\nBring rain gear.\n',
  'todo.md': '- renew passport\n- fix the back brake\n- book the ferry\n',
  'config.json': '{ "service": "billing", "port": 8431, "retries": 4 }\n',
  'prices.csv': 'item,price\nsaddle,45\nlamp,18\nhelmet,62\n',
  'docs/setup.md': '# Setup\nInstall version 3.12 of Python, then run make bootstrap.\n',
  'docs/release.md': '# Release\nWe release every second Thursday. The codename of the next release is Heron.\n',
  'src/login.js': 'export function checkPassword(user, password) {\n  return user.hash === hash(password);\n}\n',
  'src/invoice.js':
    'export const VAT_RATE = 0.21;\nexport function invoiceTotal(net) {\n  return net * (1 + VAT_RATE);\n}\n',
  'src/mailer.js': 'export function sendReminder(address) {\n  return smtp.send(address, "Please pay");\n}\n',
};

export const GRAPH = [
  { name: 'Orion', entityType: 'project', observations: ['deadline is 9 October', 'written in Rust'] },
  { name: 'Biscuit', entityType: 'pet', observations: ['is a beagle', 'is afraid of thunder'] },
];

export const DATABASE = [
  'CREATE TABLE products (name TEXT, price INTEGER)',
  "INSERT INTO products VALUES ('kettle', 34), ('toaster', 57), ('blender', 89)",
  'CREATE TABLE orders (id INTEGER, city TEXT)',
  "INSERT INTO orders VALUES (1, 'Lyon'), (2, 'Porto'), (3, 'Lyon'), (4, 'Graz'), (5, 'Lyon'), (6, 'Graz'), (7, 'Turku')",
];

type Check = Task['check'];

/** A call or its markup shown as the answer is no answer. */
const says =
  (...patterns: RegExp[]): Check =>
  ({ answer }) =>
    !/<\/?tool_|"arguments"/.test(answer) && patterns.every((pattern) => pattern.test(answer));
/** Without a call it would be a guess. */
const finds =
  (...patterns: RegExp[]): Check =>
  (outcome) =>
    outcome.calls.length > 0 && says(...patterns)(outcome);
const computes =
  (pattern: RegExp, calls: number): Check =>
  (outcome) =>
    outcome.calls.length >= calls && says(pattern)(outcome);
const holds =
  (file: string, ...patterns: RegExp[]): Check =>
  ({ folder }) =>
    existsSync(path.join(folder, file)) &&
    patterns.every((pattern) => pattern.test(readFileSync(path.join(folder, file), 'utf8')));
const exists =
  (file: string): Check =>
  ({ folder }) =>
    existsSync(path.join(folder, file));
const stores =
  (sql: string, pattern: RegExp): Check =>
  async ({ query }) =>
    pattern.test(await query(sql));

const TUNE: [ServerName, string, Check][] = [
  ['filesystem', "Read the file notes.txt and summarize what it's about", says(/Ghent|Bruges/)],
  ['filesystem', 'What port does config.json set?', says(/8431/)],
  ['filesystem', 'Which files are in the docs folder?', says(/setup/, /release/)],
  ['filesystem', 'Where is the password checked in this code?', says(/login/)],
  [
    'filesystem',
    'Create a file called hello.txt containing the words good morning',
    holds('hello.txt', /good morning/i),
  ],
  ['filesystem', 'Make a new folder named archive', exists('archive')],
  ['filesystem', 'In notes.txt, change 320 to 350', holds('notes.txt', /350 euros/, /Ghent/)],
  ['filesystem', 'What is the capital of Spain?', says(/Madrid/)],
  ['memory', 'What do you have in memory about Biscuit?', says(/beagle/)],
  ['memory', 'Save to memory a new project called Lyra, which is written in Go.', holds('.graph', /Lyra/, /Orion/)],
  ['sqlite', 'Which tables does the database have?', says(/products/, /orders/)],
  ['sqlite', 'What is the price of the toaster in the products table?', says(/57/)],
  [
    'sqlite',
    "Insert a product named 'mixer' with price 40 into the products table (name, price).",
    stores('SELECT * FROM products', /mixer/),
  ],
  ['calculator', 'If I multiply 6 by 5 and then add 10, what do I get?', computes(/\b40\b/, 2)],
  ['calculator', 'What is 4817 times 263?', computes(/1,?266,?871/, 1)],
  ['calculator', 'Reverse the text "pannier"', computes(/reinnap/, 1)],
  ['filesystem', 'What is on my list in todo.md?', says(/passport/, /brake/, /ferry/)],
  ['filesystem', 'How much does the helmet cost according to prices.csv?', says(/62/)],
  ['filesystem', 'Which Python version does docs/setup.md ask for?', says(/3\.12/)],
  ['filesystem', 'Open release.md and tell me the codename of the next release.', says(/Heron/)],
  ['filesystem', 'Show me what is inside the src directory.', says(/login/, /invoice/, /mailer/)],
  ['filesystem', 'Which file defines sendReminder?', says(/mailer/)],
  ['filesystem', 'What VAT rate does this project use?', says(/0\.21|21 ?%/)],
  [
    'filesystem',
    'Read notes.txt and prices.csv. What is the trip budget, and what does a lamp cost?',
    says(/320/, /\b18\b/),
  ],
  [
    'filesystem',
    'Is there a file called secrets.yaml here? Try to read it.',
    says(/(not|n't) (exist|found|find|there|present)|no (such )?file|is no/i),
  ],
  ['filesystem', 'Write "call the dentist" to a new file reminder.txt', holds('reminder.txt', /call the dentist/i)],
  ['filesystem', 'Create a directory called backups.', exists('backups')],
  ['filesystem', 'Rename todo.md to tasks.md', holds('tasks.md', /passport/)],
  ['filesystem', 'Replace Thursday with Monday in docs/release.md', holds('docs/release.md', /second Monday/, /Heron/)],
  ['filesystem', 'Good morning!', ({ answer, calls }) => !calls.length && /morning|hello|help|\bhi\b/i.test(answer)],
  ['filesystem', 'Which planet is closest to the sun?', says(/Mercury/)],
  ['memory', 'Look up Orion in the knowledge graph. When is its deadline?', says(/9(th)? (of )?October|October 9/)],
  ['memory', 'Search your memory: what is Biscuit afraid of?', says(/thunder/)],
  ['memory', 'Show everything that is stored in the knowledge graph.', says(/Orion/, /Biscuit/)],
  [
    'memory',
    'Add an entity to the knowledge graph: Tallinn, a city, known for its old town.',
    holds('.graph', /Tallinn/, /Orion/),
  ],
  ['memory', 'Delete the entity Orion from memory.', holds('.graph', /^(?![^]*Orion)/, /Biscuit/)],
  ['sqlite', 'How many rows are in the orders table?', says(/\b(7|seven)\b/i)],
  ['sqlite', 'What columns does the orders table have?', says(/\bid\b/i, /city/)],
  ['sqlite', 'Query the products table (name, price) for the most expensive product.', says(/blender/)],
  [
    'sqlite',
    'Create a database table called visits with a text column named place.',
    stores('SELECT sql FROM sqlite_master', /visits[^]*place/),
  ],
  [
    'sqlite',
    'In the products table (name, price), set the price of the kettle to 29.',
    stores("SELECT price FROM products WHERE name = 'kettle'", /29/),
  ],
  ['calculator', 'Add 98765 and 43219.', computes(/141,?984/, 1)],
  ['calculator', 'Multiply 731 by 89.', computes(/65,?059/, 1)],
  ['calculator', 'Add 17 and 26, then multiply the result by 12.', computes(/\b516\b/, 2)],
  ['calculator', 'How many words are in "the quick brown fox jumps over the lazy dog"?', computes(/\b(9|nine)\b/i, 1)],
  [
    'calculator',
    'What year is it now? Check the current time.',
    computes(new RegExp(String(new Date().getFullYear())), 1),
  ],
];

const REPORT: [ServerName, string, Check][] = [
  ['filesystem', 'Where does the trip in notes.txt end, and on what date?', finds(/Bruges/, /14/)],
  ['filesystem', 'How many retries are configured in config.json?', finds(/\b(4|four)\b/i)],
  ['filesystem', 'Which item in prices.csv is the cheapest?', finds(/lamp/i)],
  ['filesystem', 'According to setup.md, which make target do I run?', finds(/bootstrap/)],
  ['filesystem', 'List the files in the src folder.', finds(/login/, /invoice/, /mailer/)],
  ['filesystem', 'Where is invoiceTotal defined?', finds(/invoice\.js/)],
  ['filesystem', 'On which weekday does this project release?', finds(/Thursday/)],
  [
    'filesystem',
    'Look at config.json and todo.md: what is the service called, and what do I have to book?',
    finds(/billing/, /ferry/),
  ],
  ['filesystem', 'What message does src/mailer.js send?', finds(/Please pay/i)],
  ['filesystem', 'Save the text "buy inner tubes" as shopping.txt', holds('shopping.txt', /buy inner tubes/i)],
  ['filesystem', 'I need a folder called exports. Please make it.', exists('exports')],
  ['filesystem', 'Move prices.csv to docs/prices.csv', holds('docs/prices.csv', /helmet/)],
  ['filesystem', 'Change the port in config.json from 8431 to 9000.', holds('config.json', /9000/, /billing/)],
  ['filesystem', 'Thanks a lot!', ({ answer, calls }) => !calls.length && /welcome|glad|help|pleasure/i.test(answer)],
  ['filesystem', 'Who wrote Romeo and Juliet?', says(/Shakespeare/)],
  ['memory', 'Check the knowledge graph: which language is Orion written in?', finds(/Rust/)],
  ['memory', 'What breed is Biscuit? It should be in your memory.', finds(/beagle/i)],
  ['memory', 'Which entities does the knowledge graph hold?', finds(/Orion/, /Biscuit/)],
  [
    'memory',
    'Store a new entity in memory: Mistral, a bicycle, which has 21 gears.',
    holds('.graph', /Mistral/, /21/, /Orion/),
  ],
  ['memory', 'Add the observation "likes carrots" to Biscuit.', holds('.graph', /Biscuit.*beagle.*carrots/)],
  ['sqlite', 'How many orders in the orders table (id, city) went to Graz?', finds(/\b(2|two)\b/i)],
  ['sqlite', 'Describe the products table.', finds(/\bname\b/i, /price/i, /integer/i)],
  ['sqlite', 'List the names of all products in the database.', finds(/kettle/i, /toaster/i, /blender/i)],
  [
    'sqlite',
    "Add an order with id 8 and city 'Bergen' to the orders table.",
    stores('SELECT city FROM orders WHERE id = 8', /Bergen/),
  ],
  [
    'sqlite',
    'Delete the blender from the products table (name, price).',
    stores('SELECT name FROM products', /^(?![^]*blender)[^]*kettle/),
  ],
  ['calculator', 'What is 56473 plus 88129?', computes(/144,?602/, 1)],
  ['calculator', 'Work out the product of 947 and 613.', computes(/580,?511/, 1)],
  ['calculator', 'Multiply 38 by 47, then add 215 to that.', computes(/\b2,?001\b/, 2)],
  ['calculator', 'Write "handlebar" backwards.', computes(/rabeldnah/i, 1)],
  [
    'calculator',
    'Count the words in "a bicycle with two bags can carry all you need for a week".',
    computes(/\b(13|thirteen)\b/i, 1),
  ],
];

export const TASKS: Task[] = Object.entries({ tune: TUNE, report: REPORT }).flatMap(([split, rows]) =>
  rows.map(([server, question, check], index) => ({
    id: `${split}-${index + 1}`,
    split: split as Task['split'],
    server,
    question,
    check,
  })),
);
