// The endgame page: a position's editor, and its play against the solver. The URL holds the position and the turns.

import { GAMES, requestJson } from "../api.js";
import { renderCard } from "../board/cards.js";
import { renderInlineTurn } from "../board/moves.js";
import { html, setChildren } from "../dom.js";
import { getKindName, translate } from "../language.js";
import { createButton, renderPageLayout, showError } from "../widgets.js";
import { renderPuzzleEditor } from "./puzzle_editor.js";

export async function renderPuzzlePage(signal, query = "") {
  const values = new URLSearchParams(query);
  if (!values.has("hand") || !Object.hasOwn(GAMES, values.get("game"))) return renderPageLayout(renderPuzzleEditor());
  const page = new PuzzlePage(values, signal);
  page.submitActions(values.getAll("play"));
  return renderPageLayout(page.element);
}

class PuzzlePage {
  element = html(".stack.coach", {}, html("p.muted.thinking", {}, translate("thinking")));

  constructor(values, signal) {
    Object.assign(this, { values, signal, game: values.get("game") });
  }

  async submitActions(actions) {
    const { values } = this;
    if (this.element.ariaBusy === "true") return;
    this.element.ariaBusy = true;
    try {
      this.puzzle = await requestJson("puzzles", {
        game: this.game,
        hands: values.getAll("hand"),
        landlord: values.has("landlord") ? Number(values.get("landlord")) : null,
        beat: values.get("beat"),
        level: values.get("level"),
        actions,
      });
      values.delete("play");
      for (const action of this.puzzle.actions) values.append("play", action);
      if (!this.signal.aborted) history.replaceState(null, "", `#/puzzles/${values}`);
      this.render();
    } catch (error) {
      if (this.puzzle) showError(error);
      else setChildren(this.element, renderPuzzleEditor(values, error));
    }
    this.element.ariaBusy = false;
  }

  render() {
    const { puzzle, game } = this;
    const { actions, turns, result, finished } = puzzle;
    const play = (action) => this.submitActions([...actions, action]);
    const playSelection = () => this.getSelectedCards().length && play(this.getSelectedCards().join(" "));
    const lastOwnStep = turns.findLastIndex((turn) => puzzle.is_own_seat[turn.seat]);
    const canMove = !finished && puzzle.is_own_seat[puzzle.current_player];
    const status = finished ? translate(result === "win" ? "won" : "lost") : translate(`puzzles.${result}`);
    const buttons = [
      [
        translate("puzzles.takeBack"),
        () => this.submitActions(actions.slice(0, lastOwnStep)),
        lastOwnStep >= 0,
        "quiet",
      ],
      [translate("hint"), () => this.selectHint(), canMove && puzzle.hint, "quiet"],
      [getKindName(game, "pass"), () => play("pass"), canMove && puzzle.to_beat, "pass"],
      [translate("play"), playSelection, canMove, "primary"],
    ].map(([label, onclick, isEnabled, style]) =>
      Object.assign(createButton(label, onclick, style), { disabled: !isEnabled }),
    );
    setChildren(
      this.element,
      html(
        ".row",
        {},
        html(`h2.grow.${{ win: "gain", loss: "loss" }[result] ?? "muted"}`, { role: "status" }, status),
        html("a.button.quiet", { href: "#/puzzles" }, translate("puzzles.edit")),
      ),
      puzzle.seats.toReversed().map((seat) => this.renderHand(seat, canMove && seat === puzzle.current_player)),
      html(".row.answers", {}, buttons),
    );
  }

  renderHand(seat, isSelectable) {
    const { puzzle } = this;
    const name = translate(seat ? (puzzle.is_own_seat[seat] ? "partner" : "puzzles.opponent") : "you");
    const turn = puzzle.turns.findLast((candidate) => candidate.seat === seat);
    const shownTurn = turn ?? (puzzle.to_beat?.seat === seat && puzzle.to_beat);
    const toggleCard = ({ currentTarget }) => (currentTarget.ariaPressed = currentTarget.ariaPressed !== "true");
    const renderHeldCard = (card) =>
      isSelectable
        ? html("button", { onclick: toggleCard, "aria-pressed": false, value: card }, renderCard(card, puzzle.marks))
        : html("span", {}, renderCard(card, puzzle.marks));
    return html(
      isSelectable ? ".panel.stack.current" : ".panel.stack",
      {},
      html(".row", {}, html("h3", {}, name), shownTurn && renderInlineTurn(this.game, shownTurn, puzzle.marks)),
      html(".open-hand", {}, puzzle.hands[seat].map(renderHeldCard)),
    );
  }

  getSelectedCards() {
    return [...this.element.querySelectorAll(".open-hand [aria-pressed=true]")].map((button) => button.value);
  }

  selectHint() {
    const cards = [...this.puzzle.hint.cards];
    this.element.querySelector(".button.pass").ariaPressed = !cards.length;
    for (const button of this.element.querySelectorAll(".open-hand button")) {
      const index = cards.indexOf(button.value);
      button.ariaPressed = index >= 0;
      if (index >= 0) cards.splice(index, 1);
    }
  }
}
