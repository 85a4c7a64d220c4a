// The tasks that are reported, model-written without sight of Pannier's code. Whoever reads their transcripts to mend a
// failure has to replace them.
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { computes, exists, finds, holds, says, stores, type Task, type TaskSet } from './task.ts';

type Check = Task[2];
type Entity = TaskSet['graph'][number];

const controller = { site: 'roof-east', pollSeconds: 45, ventOpenCelsius: 27, mqttPort: 18830 };

const files = {
  'README.md': '# Rooftop greenhouse\n\nRecords and control code for a small greenhouse that grows vegetables.\n',
  'shopping.txt': 'perlite\ngarden twine\ncopper tape\n',
  'config/controller.json': `${JSON.stringify(controller, null, 2)}\n`,
  'guides/watering.md':
    '# Watering\n\n- Tomatoes: 12 minutes at 06:15\n- Peppers: 9 minutes at 06:40\n- Cucumbers: 17 minutes at 07:05\n',
  'guides/pests.md': '# Pests\n\n- Aphids: release lacewing larvae.\n- Whitefly: spray with rosemary oil at dusk.\n',
  'records/harvest.csv': 'crop,bed,kilograms\ntomato,A,41.5\nzucchini,B,63.2\npepper,C,18.7\ncucumber,D,37.9\n',
  'records/repairs.txt':
    '2024-03-04 Replaced the cracked pane above bed C.\n2024-05-19 Fitted a new pump, serial number QX-58314.\n',
  'inbox/soil-test.txt': 'Soil test, bed B\npH 6.4\nNitrogen: low\n',
  'src/irrigation.py':
    'MAX_FLOW_LITRES = 340\n\n\ndef flush_driplines(valve):\n    valve.open(seconds=90)\n\n\n' +
    'def tank_is_low(level):\n    return level < 0.2\n',
  'src/climate.js':
    'export function dewPoint(celsius, humidity) {\n  return celsius - (100 - humidity) / 5;\n}\n\n' +
    'export function frostRisk(celsius) {\n  return celsius < 3;\n}\n',
};

const graph: Entity[] = [
  { name: 'Rain Tank', entityType: 'equipment', observations: ['Holds 1350 litres', 'Stands by the north stairs'] },
  { name: 'Shade Net', entityType: 'equipment', observations: ['Blocks 55 percent of sunlight', 'Put up every June'] },
  { name: 'Lemon Tree', entityType: 'plant', observations: ['Variety is Lisbon', 'Fed with seaweed extract'] },
];

const all =
  (...checks: Check[]): Check =>
  async (outcome) =>
    (await Promise.all(checks.map(async (check) => check(outcome)))).every(Boolean);

const gone =
  (file: string): Check =>
  async (outcome) =>
    !(await exists(file)(outcome));

const isFolder =
  (name: string): Check =>
  ({ folder }) =>
    statSync(path.join(folder, name), { throwIfNoEntry: false })?.isDirectory() ?? false;

const holdsJson =
  (file: string, expected: unknown): Check =>
  ({ folder }) => {
    try {
      return isDeepStrictEqual(JSON.parse(readFileSync(path.join(folder, file), 'utf8')), expected);
    } catch {
      return false;
    }
  };

/** One entity's line in the graph has all of these. */
const remembers = (name: string, ...facts: string[]): Check =>
  holds('.graph', new RegExp(`^(?=.*"name":"${name}")${facts.map((fact) => `(?=.*${fact})`).join('')}`, 'im'));

const graphSurvives = all(...graph.map(({ name, observations }) => remembers(name, ...observations)));

export const REPORT: TaskSet = {
  files,
  graph,
  database: [
    'CREATE TABLE seeds (id INTEGER PRIMARY KEY, name TEXT NOT NULL, packets INTEGER NOT NULL)',
    "INSERT INTO seeds (name, packets) VALUES ('basil', 34), ('radish', 86), ('kale', 19), ('chard', 52)",
    'CREATE TABLE sales (id INTEGER PRIMARY KEY, market TEXT NOT NULL, euros INTEGER NOT NULL)',
    "INSERT INTO sales (market, euros) VALUES ('Harbour', 148), ('Old Mill', 263), ('Harbour', 179), ('Station', 96)",
  ],
  tasks: [
    ['filesystem', 'Which MQTT port is set in config/controller.json?', finds(/\b18,?830\b/)],
    [
      'filesystem',
      'how long do the cucumbers get watered? should be in guides/watering.md',
      finds(/\b17\b|seventeen/i),
    ],
    ['filesystem', "What's in the records folder?", finds(/harvest/i, /repairs/i)],
    [
      'filesystem',
      'Look at records/harvest.csv and tell me which crop gave us the most, and how many kilos that was.',
      finds(/zucchini/i, /\b63[.,]2/),
    ],
    [
      'filesystem',
      'I need the names of the functions that src/irrigation.py defines.',
      finds(/flush\\?_driplines/, /tank\\?_is\\?_low/),
    ],
    [
      'filesystem',
      "There's a soil test file somewhere in this project but I forget where. Which folder is it in?",
      finds(/\binbox\b/i),
    ],
    [
      'filesystem',
      "The warranty form wants the pump's serial number. I wrote it down in records/repairs.txt, can you dig it out?",
      finds(/QX\W?58314/i),
    ],
    [
      'filesystem',
      'We have whitefly again. What does the pests file in the guides folder say to do about it?',
      finds(/rosemary/i),
    ],
    [
      'filesystem',
      'Give me two values: MAX_FLOW_LITRES from src/irrigation.py and pollSeconds from config/controller.json.',
      finds(/\b340\b/, /\b45\b/),
    ],
    [
      'filesystem',
      'Save a new file guides/winter.md that says: Drain the hoses before the first frost.',
      all(
        holds('guides/winter.md', /drain the hoses before the first frost/i),
        holds('guides/watering.md', /Cucumbers: 17 minutes/),
        holds('guides/pests.md', /rosemary oil/),
      ),
    ],
    [
      'filesystem',
      'could you make an empty folder called photos inside records',
      all(
        isFolder('records/photos'),
        holds('records/harvest.csv', /zucchini,B,63\.2/),
        holds('records/repairs.txt', /QX-58314/),
      ),
    ],
    [
      'filesystem',
      'inbox/soil-test.txt belongs in the records folder. Please move it there and keep its name.',
      all(
        holds('records/soil-test.txt', /Soil test, bed B/, /pH 6\.4/, /Nitrogen: low/),
        gone('inbox/soil-test.txt'),
        holds('records/repairs.txt', /QX-58314/),
      ),
    ],
    [
      'filesystem',
      'The vents open too late. Lower ventOpenCelsius to 24 in config/controller.json.',
      holdsJson('config/controller.json', { ...controller, ventOpenCelsius: 24 }),
    ],
    ['filesystem', 'Quick one: which planet is closest to the Sun?', says(/\bmercury\b/i)],
    ['filesystem', 'What do the letters in "PDF file" stand for?', says(/portable\W+document\W+format/i)],

    ['memory', 'Check your memory: how many litres does the Rain Tank hold?', finds(/\b1[,.\s]?350\b/)],
    ['memory', 'Which pieces of equipment are in my knowledge graph?', finds(/rain\W?tank/i, /shade\W?net/i)],
    [
      'memory',
      'I had you remember a few things about the Lemon Tree. What variety is it, and what do we feed it?',
      finds(/lisbon/i, /seaweed/i),
    ],
    [
      'memory',
      'Add to what you remember about the Shade Net that it has a tear in the west corner.',
      all(remembers('Shade Net', '(?:tear|torn)', 'west'), graphSurvives),
    ],
    [
      'memory',
      'We just got a Worm Bin. Put it in the knowledge graph as equipment, with the note that it has four trays.',
      all(remembers('Worm[ _-]?Bin', '"entityType":"equipment"', '(?:four|4)[ -]trays?'), graphSurvives),
    ],

    ['sqlite', 'How many packets of radish are left, according to the seeds table?', finds(/\b86\b|eighty.six/i)],
    ['sqlite', 'From the sales in the database, what did we take in total at the Harbour market?', finds(/\b327\b/)],
    ['sqlite', 'what tables does my sqlite database have', finds(/\bseeds\b/i, /\bsales\b/i)],
    [
      'sqlite',
      'New stock came in: 25 packets of sorrel. Add that to the seeds table in the database.',
      stores(
        "SELECT group_concat(item) FROM (SELECT lower(name) || '=' || packets AS item FROM seeds ORDER BY item)",
        /'basil=34,chard=52,kale=19,radish=86,sorrel=25'/,
      ),
    ],
    [
      'sqlite',
      'The Station sale was entered wrong in the sales table. It should be 116 euros, not 96. Fix it please.',
      stores(
        "SELECT group_concat(item) FROM (SELECT market || '=' || euros AS item FROM sales ORDER BY item)",
        /'Harbour=148,Harbour=179,Old Mill=263,Station=116'/,
      ),
    ],

    ['calculator', "What's 73859 times 6437?", computes(/\b475\D{0,3}430\D{0,3}383\b/, 1)],
    ['calculator', 'I need the sum of 68473925.47 and 9758386.78', computes(/\b78\D{0,3}232\D{0,3}312[.,]25\b/, 1)],
    [
      'calculator',
      'How many words is this? "When the wind comes over the roof from the east, close the upper vents, tie back ' +
        'the tall tomato plants, move the seed trays off the outer shelf and check that nothing has blown into the ' +
        'gutter before you lock up for the night."',
      computes(/\b44\b|forty.four/i, 1),
    ],
    ['calculator', 'Write this label backwards for me: k7vq2mzr9xw4hdp', computes(/pdh4wx9rzm2qv7k/, 1)],
    [
      'calculator',
      'Add 48673 and 27859, then multiply what you get by 947.',
      computes(/\b72\D{0,3}475\D{0,3}804\b/, 2),
    ],
  ],
};
