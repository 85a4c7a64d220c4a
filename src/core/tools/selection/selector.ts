import { isDeprecated, type Candidate } from './candidate.ts';
import { cluesIn, type Clue } from './clues.ts';
import { companionsOf } from './companions.ts';
import { MeaningIndex, type Embedding } from './meaning.ts';
import { serversNamedIn, toolsNamedIn } from './mentions.ts';
import { clausesOf, gistOf, onlyAsks } from './message.ts';
import { bestWithTwins, fillOffer, inTurns, withoutRivals, worthOffering } from './offer.ts';
import { rank, topScore, type Match } from './ranking.ts';
import { namesFile } from './shapes.ts';
import { isSmallTalk } from './small-talk.ts';
import { Subjects } from './subjects.ts';
import { TermIndex } from './term-index.ts';
import { besidesLooking, lookAlikesToKeep, mayBeAboutFiles } from './workspace-files.ts';

export interface SelectionQuery {
  text: string;
  /** The user's, oldest first. */
  earlierTexts: string[];
  /** Names called in the last turn that called any. */
  lastUsed: string[];
  /** A hard cap, for small windows. */
  budgetTokens?: number;
  /** For a model that any look-alike leads astray. */
  sparing?: boolean;
}

export interface Selection {
  /** Best first. */
  candidates: Candidate[];
  /** Those worth describing in full. */
  likeliest: Candidate[];
  /** False when nothing matched well, as with a paraphrase or another language. */
  confident: boolean;
  /** The message may be about the workspace's files. */
  aboutFiles?: boolean;
  /** It speaks of the data of the best match's server. */
  pointsAtServer?: boolean;
}

/** What the best match has to score: to speak for a clause, to be offered for certain, to be trusted. */
const SCORE = { clause: 0.35, likely: 0.43, confident: 0.7 };
/** The chance of being right that a token has to buy. A guess from a part of a message is held to more. */
const CHANCE_PER_TOKEN = { whole: 0.55e-4, part: 4e-4 };
/** Tokens for the offer. In doubt, a catalogue as small as `whole` is offered whole. */
const TOKENS = { confident: 2400, doubtful: 1000, guess: 350, whole: 700 };
const TOOLS = { most: 12, forEachFurtherClause: 3, inFull: 2 };
const FAVOUR = { inUse: 1.2, meant: 1.5 };
const AHEAD_OF_COMPANIONS = 3;

/** Chooses the few MCP tools that a message may need. */
export class ToolSelector {
  private index?: TermIndex;
  private subjects?: Subjects;
  private meanings?: MeaningIndex;

  constructor(
    private readonly all: Candidate[],
    private readonly embedding?: Embedding,
  ) {}

  async select(query: SelectionQuery, signal: AbortSignal): Promise<Selection> {
    if (this.all.length === 0 || isSmallTalk(query.text)) return { candidates: [], likeliest: [], confident: true };
    const text = gistOf(query.text);
    const named = toolsNamedIn(query.text, this.all);
    const lastUsed = this.all.filter((tool) => query.lastUsed.includes(tool.definition.name));
    const inUse = new Set(lastUsed.map(({ server }) => server));
    const subjects = (this.subjects ??= new Subjects(this.terms.tools));
    const meant = subjects.serversMeantBy(text);
    const asking = onlyAsks(text);
    const match = (clues: Clue[], servers = meant): Match[] =>
      rank(
        clues,
        this.terms,
        ({ server }) => (servers.includes(server) ? FAVOUR.meant : inUse.has(server) ? FAVOUR.inUse : 1),
        asking,
      );

    const clues = cluesIn(text, this.terms);
    const byWords = match(clues);
    const lookAlikes = lookAlikesToKeep(text, clues, byWords);
    const looking = lookAlikes !== undefined;
    const confident = named.length > 0 || looking || topScore(byWords) >= SCORE.confident;
    const matches = confident ? byWords : match(await this.withMeaning(text, clues, signal));
    const best = looking || topScore(matches) >= SCORE.likely ? bestWithTwins(matches) : [];

    // Each clause may want a tool of its own, and so may the message that a vague one follows up.
    const followedUp = confident ? undefined : query.earlierTexts.findLast((earlier) => !isSmallTalk(earlier));
    const parts = [...clausesOf(text), gistOf(followedUp ?? '')]
      .map((part) => {
        const own = cluesIn(part, this.terms);
        return looking ? match(besidesLooking(own), []) : match(own, subjects.serversMeantBy(part));
      })
      .filter((found) => topScore(found) >= SCORE.clause);
    const leaders = parts.flatMap(bestWithTwins);
    if (looking && query.sparing && !leaders.length)
      return { candidates: named, likeliest: named, confident, aboutFiles: true };
    const likely = inTurns([
      worthOffering(withoutRivals(matches, meant).slice(0, lookAlikes), CHANCE_PER_TOKEN.whole),
      looking ? worthOffering(match(besidesLooking(clues), []), CHANCE_PER_TOKEN.part) : [],
      ...parts.map((found) => worthOffering(withoutRivals(found, meant), CHANCE_PER_TOKEN.part)),
    ]);

    const due = [named, confident ? best : [], this.ofNamedServers(text, clues), lastUsed, best].flat();
    const companions = this.companions([...named, ...best, ...leaders]);
    const rest = confident ? [] : this.allIfFew();
    const wanted = [leaders, likely.slice(0, AHEAD_OF_COMPANIONS), companions, likely, rest].flat();
    const inDoubt = [best, leaders, rest].flat().length > 0 ? TOKENS.doubtful : TOKENS.guess;
    const room = {
      tokens: confident ? TOKENS.confident : inDoubt,
      tools: TOOLS.most + TOOLS.forEachFurtherClause * Math.max(0, parts.length - 1),
    };
    const aboutFiles = looking || mayBeAboutFiles(text);
    const candidates = fillOffer(due, wanted, room, query.budgetTokens);
    const pointsAtServer = confident && !looking && !namesFile(text) && meant.includes(candidates[0]?.server ?? '');
    // For a look at files the built-in tools are likelier than any of these.
    return {
      candidates,
      likeliest: looking ? [] : candidates.slice(0, TOOLS.inFull),
      confident,
      aboutFiles,
      pointsAtServer,
    };
  }

  /** The best matches for a model's keywords. */
  async find(query: string, signal: AbortSignal, limit = 5): Promise<Candidate[]> {
    const text = gistOf(query);
    const clues = cluesIn(text, this.terms);
    let matches = rank(clues, this.terms);
    if (topScore(matches) < SCORE.confident) matches = rank(await this.withMeaning(text, clues, signal), this.terms);
    const close = matches.filter(({ score }) => score >= topScore(matches) / 2).map(({ tool }) => tool);
    const first = [...toolsNamedIn(query, this.all), ...close.slice(0, AHEAD_OF_COMPANIONS)];
    return [...new Set([...first, ...this.companions(first.slice(0, 1)), ...close])].slice(0, limit);
  }

  private get terms(): TermIndex {
    return (this.index ??= new TermIndex(this.all.filter((tool) => !isDeprecated(tool))));
  }

  private async withMeaning(text: string, clues: Clue[], signal: AbortSignal): Promise<Clue[]> {
    if (!this.embedding) return clues;
    const scores = await (this.meanings ??= new MeaningIndex(this.terms.tools, this.embedding)).scores(text);
    signal.throwIfAborted();
    return scores ? [...clues, { terms: [], scores }] : clues;
  }

  private ofNamedServers(text: string, clues: Clue[]): Candidate[] {
    const servers = serversNamedIn(text, [...new Set(this.all.map(({ server }) => server))]);
    return servers.flatMap((name) => {
      const [best] = rank(clues, this.terms, ({ server }) => Number(server === name));
      return best?.tool ?? this.all.find(({ server }) => server === name) ?? [];
    });
  }

  private companions(tools: Candidate[]): Candidate[] {
    return [...new Set(tools)].flatMap((tool) => companionsOf(tool, this.terms));
  }

  private allIfFew(): Candidate[] {
    const { tools } = this.terms;
    return tools.reduce((sum, { tokens }) => sum + tokens, 0) <= TOKENS.whole ? tools : [];
  }
}
