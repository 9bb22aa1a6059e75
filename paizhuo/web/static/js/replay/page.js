// The replay viewer, which steps through one deal.

import { requestJson } from "../api.js";
import { Board, AVATAR_NAMES } from "../board/board.js";
import { GAME_LABELS } from "../board/game_labels.js";
import { Hand } from "../board/hand.js";
import { setChildren, html, createIcon } from "../dom.js";
import { translate } from "../language.js";
import { loadSetting } from "../storage.js";
import { openTable } from "../table/open.js";
import { createUrlUpdater } from "../url_state.js";
import {
  bindKeys,
  copyText,
  createButton,
  createIconButton,
  createIconLink,
  createLanguageButton,
  createSelect,
  createToggleButton,
  renderErrorDetails,
  renderNoticePage,
  showDialog,
} from "../widgets.js";
import { ReviewPanel } from "./review.js";
import { renderMatchSheet } from "./sheet.js";

const STEP_MS = 900;

const parseIndex = (text) => Math.abs(Math.trunc(text) || 0);

/** The route is `#/replay/SOURCE/RECORD/ROUND/SEAT/STEP/HANDS`, where `HANDS` is `open` or `closed`. */
export async function renderReplayPage(signal, source, record, round, seat, step, hands) {
  const position = { source, record: Number(record), round: Number(round) };
  try {
    const deal = await requestJson(`records/${source}/${record}/${round}`);
    const view = {
      viewer: parseIndex(seat) % deal.players.length,
      step: parseIndex(step),
      showsAllHands: hands !== "closed",
    };
    return new ReplayViewer(position, deal, view, signal).element;
  } catch (error) {
    if (error.code !== "bad_record") throw error;
    const listLink = html("a.button.quiet", { href: `#/records/${source}` }, translate("records"));
    return renderNoticePage(renderErrorDetails(error), renderMatchSheet(source, record, 0), listLink);
  }
}

class ReplayViewer {
  constructor(position, deal, view, signal) {
    Object.assign(this, { position, deal, ...view });
    this.updateUrl = createUrlUpdater(() => this.getHash(), signal);
    this.names = deal.players.map((name, seat) => name || translate(`face.${AVATAR_NAMES[seat]}`));
    this.hand = new Hand();
    this.branchButton = createButton(translate("replay.playOn"), () => this.openTableFromStep(), "quiet");
    this.caption = html("p.caption", { role: "status" });
    const linkButton = createIconButton("link", translate("replay.link"), () =>
      copyText(new URL(this.getHash(), location.href)),
    );
    this.board = new Board(deal.game, {
      hand: this.hand.element,
      controls: this.caption,
      tools: [this.branchButton, linkButton],
    });
    const { source, record, round } = position;
    const requestExplanation = (step) =>
      requestJson(`records/${source}/${record}/${round}/explanation/${step}?language=${loadSetting("language")}`);
    this.review = new ReviewPanel(
      deal,
      this.names,
      (step) => this.seek(step),
      requestExplanation,
      () => viewerPane.scrollIntoView({ block: "nearest" }),
    );
    const viewerPane = html(".viewer", {}, this.board.element, this.renderPlaybackControls());
    this.element = html(".screen.replay", {}, this.renderHeader(), html(".split", {}, viewerPane, this.review.element));
    const keyHandlers = {
      ArrowLeft: () => this.seek(this.step - 1),
      ArrowRight: () => this.seek(this.step + 1),
      ArrowUp: () => this.review.seekMistake(-1),
      ArrowDown: () => this.review.seekMistake(1),
      Home: () => this.seek(0),
      End: () => this.seek(Infinity),
      " ": () => this.setPlaying(!this.timer),
    };
    bindKeys(keyHandlers, signal);
    signal.addEventListener("abort", () => this.setPlaying(false));
    this.render(this.step);
    requestJson(`records/${source}/${record}/${round}/review`).then(
      (reviewData) => this.updateView({ reviewData }),
      (error) => this.review.renderError(error),
    );
  }

  renderHeader() {
    const { source, record, round } = this.position;
    const { game, id, rounds } = this.deal;
    const options = Array.from({ length: rounds }, (_, index) => [index + 1, translate("round", index + 1)]);
    const openRound = (number) => (location.hash = this.getHash(number, 0));
    const openSummary = () => {
      const getRoundHash = (number) => this.getHash(number, 0);
      showDialog(translate("sheet"), renderMatchSheet(source, record, this.viewer, { getRoundHash, hasReviews: true }));
    };
    return html(
      "header.bar",
      {},
      createIconLink("home", translate("home"), "#"),
      createIconLink("log", translate("records"), `#/records/${source}`),
      html("h1", {}, translate(game)),
      html("span.muted.grow.clip", {}, id),
      rounds > 1 && [
        createSelect(translate("rounds"), options, round, openRound),
        createIconButton("graph", translate("sheet"), openSummary),
      ],
      createIconLink("download", translate("download"), `api/records/${source}/${record}/kscb`),
      createLanguageButton(),
    );
  }

  renderPlaybackControls() {
    const oninput = () => this.seek(this.scrubber.valueAsNumber);
    this.scrubber = html("input.grow", {
      type: "range",
      max: this.deal.turns.length,
      "aria-label": translate("replay.step"),
      oninput,
    });
    this.playButton = createIconButton("run", translate("replay.run"), () => this.setPlaying(!this.timer));
    this.stepLabel = html("span.muted.step");
    const seatOptions = this.names.map((name, seat) => [seat, name]);
    const openHandsButton = createToggleButton(translate("replay.open"), this.showsAllHands, (showsAllHands) =>
      this.updateView({ showsAllHands }),
    );
    return html(
      ".transport",
      {},
      createIconButton("back", translate("replay.back"), () => this.seek(this.step - 1)),
      this.playButton,
      createIconButton("forward", translate("replay.forward"), () => this.seek(this.step + 1)),
      this.scrubber,
      this.stepLabel,
      html(
        ".row",
        {},
        this.review.mistakeButtons,
        createSelect(translate("replay.seat"), seatOptions, this.viewer, (viewer) => this.updateView({ viewer })),
        openHandsButton,
      ),
    );
  }

  /** Apply `changes` to `viewer`, `showsAllHands` or `reviewData`, and render again. */
  updateView(changes) {
    Object.assign(this, changes);
    if (this.reviewData) this.review.setReviewData(this.reviewData, this.viewer, this.showsAllHands);
    this.render(this.step);
  }

  seek(step) {
    this.setPlaying(false);
    this.render(step);
  }

  setPlaying(isPlaying) {
    clearInterval(this.timer);
    const advanceStep = () =>
      this.step < this.deal.turns.length ? this.render(this.step + 1) : this.setPlaying(false);
    this.timer = isPlaying && setInterval(advanceStep, STEP_MS);
    setChildren(this.playButton, createIcon(isPlaying ? "pause" : "run"));
  }

  render(step) {
    const stepCount = this.deal.turns.length;
    this.step = this.scrubber.value = Math.max(0, Math.min(step, stepCount));
    const scene = this.deal.scenes[this.step];
    const snapshot = { ...scene, stakes: scene.seat_stakes[this.viewer] };
    const describePlayer = (name, seat) => ({
      name,
      total: this.step === stepCount ? snapshot.scores[seat] : null,
      openCards: this.showsAllHands ? snapshot.hands[seat] : null,
    });
    this.board.render(snapshot, this.viewer, this.names.map(describePlayer));
    this.board.renderCounter(this.showsAllHands ? null : snapshot.unseen[this.viewer]);
    this.hand.setCards(snapshot.hands[this.viewer], snapshot.marks);
    this.review.renderStep(this.step);
    this.branchButton.disabled = this.step === stepCount;
    setChildren(this.stepLabel, `${this.step} / ${stepCount}`);
    setChildren(this.caption, this.formatCaption(snapshot));
    this.updateUrl();
  }

  formatCaption(snapshot) {
    const labels = GAME_LABELS[this.deal.game];
    if (snapshot.phase !== "finished")
      return labels.getNotification(snapshot, this.deal.scenes[this.step - 1], this.names);
    const { title, detail, note } = labels.getResultSummary(snapshot, this.viewer);
    return [`${title} · ${detail}`, note].filter(Boolean).join("\n");
  }

  getHash(round = this.position.round, step = this.step) {
    const { source, record } = this.position;
    return `#/replay/${source}/${record}/${round}/${this.viewer}/${step}/${this.showsAllHands ? "open" : "closed"}`;
  }

  openTableFromStep() {
    return openTable(this.deal.game, { position: { ...this.position, step: this.step, seat: this.viewer } });
  }
}
