// The agent's review of a deal: the win-probability graph, ranked moves at each step, and the list of moves.

import { renderInlineTurn } from "../board/moves.js";
import { setChildren, html, formatPercent } from "../dom.js";
import { formatError, translate } from "../language.js";
import { createButton, createSegmentedControl, showError } from "../widgets.js";
import { createWinProbabilityGraph } from "./graph.js";
import { formatMatchRate, getMoveMark, summarizeSeat } from "./verdicts.js";

const MOVE_FILTERS = ["all", "disputed", "mistakes"];

export class ReviewPanel {
  filter = "all";

  /** `requestExplanation(step)` resolves to the texts on the `best` and the `played` move. */
  constructor(deal, names, onSeek, requestExplanation, revealBoard) {
    Object.assign(this, { deal, names, onSeek, requestExplanation, revealBoard });
    this.chart = html("section.stack", {}, html("p.muted.thinking", {}, translate("review.thinking")));
    this.choices = html("section.stack.options");
    this.moveList = html("ol.moves");
    const setFilter = (filter) => {
      this.filter = filter;
      this.#renderMoveList();
    };
    const filters = MOVE_FILTERS.map((name) => [name, translate(`review.${name}`)]);
    this.moves = html(
      "section.stack.move-section",
      { hidden: true },
      createSegmentedControl(filters, this.filter, setFilter),
      this.moveList,
    );
    this.mistakeButtons = Object.entries({ previous: -1, next: 1 }).map(([name, direction]) =>
      createButton(direction < 0 ? "‹ ?" : "? ›", () => this.seekMistake(direction), "quiet.mistake-button", {
        disabled: true,
        title: translate(`review.${name}Mistake`),
        "aria-label": translate(`review.${name}Mistake`),
      }),
    );
    this.element = html("aside.review", {}, this.chart, this.choices, this.moves);
  }

  seekMistake(direction) {
    const step = this.#findMistake(direction);
    if (step !== undefined) this.onSeek(step);
  }

  #findMistake(direction) {
    const steps = this.mistakeSteps ?? [];
    return direction < 0 ? steps.findLast((step) => step < this.step) : steps.find((step) => step > this.step);
  }

  renderError(error) {
    setChildren(this.chart, html("p.loss", {}, formatError(error)));
  }

  /** Render the graph and the move list. Unless `showsAllHands`, only the decisions of `viewer` are judged. */
  setReviewData(reviewData, viewer, showsAllHands) {
    const { verdicts: moveReviews, costliest } = reviewData;
    const { turns, scenes: snapshots } = this.deal;
    Object.assign(this, { reviewData, viewer });
    this.isStepVisible = (step) => showsAllHands || turns[step].seat === viewer;
    const mistakeSteps = (this.mistakeSteps = costliest
      .filter((step) => turns[step].seat === viewer)
      .sort((a, b) => a - b));
    const points = moveReviews
      .map(({ played }, step) => ({ step, probability: played.chance, isMistake: mistakeSteps.includes(step) }))
      .filter(({ step, probability }) => probability !== null && turns[step].seat === viewer);
    const finalPoint = { step: turns.length, probability: Number(snapshots.at(-1).scores[viewer] > 0) };
    this.graph = points.length ? createWinProbabilityGraph([...points, finalPoint], turns.length, this.onSeek) : null;
    const summary = summarizeSeat(moveReviews, viewer);
    setChildren(
      this.chart,
      this.graph && [html("h3.clip", {}, translate("winProbability.of", this.names[viewer])), this.graph.element],
      html(
        "p.match-rate",
        {},
        translate(
          "review.summary",
          formatMatchRate(summary),
          summary.matchCount,
          summary.choiceCount,
          summary.mistakeCount,
        ),
      ),
    );
    this.moves.hidden = false;
    this.#renderMoveList();
  }

  #renderMoveList() {
    const { verdicts } = this.reviewData;
    const isListed = (step) =>
      this.filter === "all" ||
      (verdicts[step].played.seat === this.viewer &&
        (this.filter === "disputed" ? verdicts[step].place : verdicts[step].cost) > 0);
    const rows = [...verdicts.keys()].filter(isListed).map((step) => this.#renderMoveRow(step));
    setChildren(this.moveList, rows.length ? rows : html("li.muted", {}, translate("review.noMistakes")));
    this.#markCurrentMove();
  }

  #markCurrentMove() {
    for (const button of this.moveList.querySelectorAll("button"))
      button.ariaCurrent = Number(button.dataset.step) === this.step;
    const row = this.moveList.querySelector("[aria-current=true]");
    const { scrollTop, clientHeight } = this.moveList;
    if (row && (row.offsetTop < scrollTop || row.offsetTop + row.offsetHeight > scrollTop + clientHeight))
      this.moveList.scrollTop = row.offsetTop - clientHeight / 2;
  }

  renderStep(step) {
    this.step = step;
    if (!this.reviewData) return;
    this.graph?.moveMarker(step);
    this.#markCurrentMove();
    this.mistakeButtons.forEach((button, index) => (button.disabled = this.#findMistake(index ? 1 : -1) === undefined));
    const turn = this.deal.turns[step];
    if (!turn || !this.isStepVisible(step))
      return setChildren(this.choices, html("p.muted", {}, translate(turn ? "review.hidden" : "review.over")));
    const { best, played, place: playedIndex } = this.reviewData.verdicts[step];
    const rows = best.map((choice, index) => this.#renderChoice(choice, index, index === playedIndex));
    if (playedIndex >= best.length) rows.push(this.#renderChoice(played, playedIndex, true));
    setChildren(
      this.choices,
      html("h3.clip", {}, translate("review.choices", this.names[turn.seat])),
      html("ol", {}, rows),
      this.#renderExplanationButton(step),
    );
  }

  #renderExplanationButton(step) {
    const { best, played, place: playedIndex } = this.reviewData.verdicts[step];
    const renderText = (turn, text) => html("p.reason", {}, this.#renderMove(turn), " ", text);
    const showExplanation = async () => {
      button.disabled = true;
      const texts = await this.requestExplanation(step).catch(showError);
      button.disabled = false;
      if (texts)
        button.replaceWith(renderText(best[0], texts.best), playedIndex > 0 ? renderText(played, texts.played) : "");
    };
    const button = createButton(translate("review.why"), showExplanation, "quiet");
    return button;
  }

  #renderMove(turn) {
    return renderInlineTurn(this.deal.game, turn, this.deal.scenes[0].marks);
  }

  #renderChoice(choice, rankIndex, wasPlayed) {
    return html(
      wasPlayed ? "li.line.played" : "li.line",
      { "--probability": formatPercent(choice.chance ?? 0) },
      html("span.muted", {}, rankIndex + 1),
      html("span.grow", {}, this.#renderMove(choice)),
      wasPlayed && html("span.tag.gold", {}, translate("review.played")),
      choice.chance !== null && html("b", {}, formatPercent(choice.chance)),
    );
  }

  #renderMoveRow(step) {
    const verdict = this.reviewData.verdicts[step];
    const { best, played, cost } = verdict;
    const mark = this.isStepVisible(step) && getMoveMark(verdict);
    const showMove = () => {
      this.onSeek(step);
      this.revealBoard();
    };
    const cells = [
      html("span.who.clip.muted", {}, `${step + 1} ${this.names[played.seat]}`),
      html(
        "span.grow",
        {},
        this.#renderMove(played),
        this.filter !== "all" && [html("span.muted", {}, " → "), this.#renderMove(best[0])],
      ),
      mark &&
        html(
          cost > 0 ? "b.loss" : "b.muted",
          { title: translate(cost > 0 ? "review.mistakes" : "review.disputed") },
          mark,
          cost > 0 && ` −${(cost * 100).toFixed(1)}%`,
        ),
    ];
    return html("li", {}, html("button.line", { onclick: showMove, "data-step": step }, cells));
  }
}
