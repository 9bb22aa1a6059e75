// The live table, for both card games.

import { requestJson } from "../api.js";
import { Board, AVATAR_NAMES } from "../board/board.js";
import { GAME_LABELS } from "../board/game_labels.js";
import { setChildren, html, renderIfChanged } from "../dom.js";
import { getAgentName, translate } from "../language.js";
import { listOptionNames } from "../rule_options.js";
import { loadSetting } from "../storage.js";
import { bindKeys, createButton, createIconButton, createIconLink, showDialog, showError } from "../widgets.js";
import { announceChanges } from "./announcer.js";
import { TableConnection } from "./connection.js";
import { TurnControls } from "./controls.js";
import { showLog, showPhrases, showSettings } from "./dialogs.js";
import { HandTools } from "./hand_tools.js";
import { getPersonName, renderInvitationLink, renderPeople } from "./invitation.js";
import { renderResult } from "./result.js";

const RESULT_DELAY_MS = 900; // the last play stays uncovered this long
const RESULT_INERT_MS = 500; // a tap that was meant for the cards does not reach the panel
const CLOCK_INTERVAL_MS = 250;
const URGENT_SECONDS = 5;

export class TableView {
  /** `hidden` until the result is due, then `open`, or `closed` by the player. */
  resultPhase = "hidden";

  constructor(table, token, game, onRejected, signal) {
    this.onRejected = onRejected;
    this.labels = GAME_LABELS[game];
    this.connection = new TableConnection(table, token, this, signal);
    this.sendCommand = (type, fields) => this.connection.sendRequest(type, fields).catch(showError);
    const sendRequest = (type, fields) => this.connection.sendRequest(type, fields);
    this.controls = new TurnControls(sendRequest, () => this.tools.renderSelection());
    this.tools = new HandTools(this.controls, this.sendCommand, this.labels.hasColumns);
    this.controls.hand.setColumns(Boolean(this.labels.hasColumns && loadSetting("columns")));
    this.afterDeal = html(".actions.after-deal");
    const controls = [this.controls.element, this.afterDeal];
    this.board = new Board(game, { hand: this.controls.hand.element, controls, tools: this.tools.elements });
    this.overlay = this.board.element.appendChild(html(""));
    this.peopleList = html("ul.list.people");
    this.subtitle = html("span.muted.clip");
    this.connectionStatus = html("span.offline", { role: "status" });
    this.element = html(".screen.table", {}, this.renderHeader(game), this.connectionStatus, this.board.element);
    const handleEnter = () => (this.canGetReady ? this.markReady() : this.controls.keyHandlers.Enter());
    const handleEscape = () =>
      this.resultPhase === "open" ? this.setResultPhase("closed") : this.controls.hand.select([]);
    bindKeys(
      { ...this.controls.keyHandlers, ...this.tools.keyHandlers, Enter: handleEnter, Escape: handleEscape },
      signal,
    );
    const clockTimer = setInterval(() => this.renderClocks(), CLOCK_INTERVAL_MS);
    signal.addEventListener("abort", () => {
      clearInterval(clockTimer);
      clearTimeout(this.resultTimer);
      this.controls.reset();
    });
  }

  renderHeader(game) {
    const createAction = (name, action) => createIconButton(name, translate(name), () => this.state && action());
    return html(
      "header.bar",
      {},
      createIconLink("home", translate("home"), "#"),
      html(".title.grow", {}, html("h1", {}, translate(game)), this.subtitle),
      createAction("chat", () => showPhrases(this.sendCommand)),
      createAction("people", () => this.openPeople()),
      createAction("log", () => this.openLog()),
      createAction("settings", () => showSettings(this.state, this.sendCommand, () => this.renderTable())),
    );
  }

  onState(state) {
    const previous = this.state;
    this.state = state;
    this.deadline = performance.now() + 1000 * state.clock;
    setChildren(this.connectionStatus);
    if (state.deal !== previous?.deal) {
      clearTimeout(this.resultTimer);
      this.resultPhase = "hidden";
      this.finalHands = null;
    }
    if (state.scene?.phase === "finished" && !this.finalHands) {
      this.resultTimer = setTimeout(() => this.setResultPhase("open"), previous ? RESULT_DELAY_MS : 0);
      this.revealFinalHands();
    }
    this.tools.render(state);
    this.controls.render(state);
    this.renderTable();
    announceChanges(this.board, state, previous, this.names);
  }

  onOffline() {
    setChildren(this.connectionStatus, translate("reconnecting"));
    this.controls.reset();
  }

  get names() {
    const { players, me } = this.state;
    return players.map((player, seat) =>
      player.human ? getPersonName(player, me) : translate(`face.${AVATAR_NAMES[seat]}`),
    );
  }

  get canGetReady() {
    return Boolean(this.state) && this.resultPhase !== "hidden" && !this.overlay.inert;
  }

  renderTable() {
    const { game, scene: snapshot, seat, players, deal, round, agent, rules, me } = this.state;
    const { names } = this;
    const partnerSeat = (seat + 2) % players.length;
    const playerViews = players.map((player, playerSeat) => ({
      ...this.describePlayer(player, playerSeat, names[playerSeat]),
      openCards: this.finalHands?.[playerSeat] ?? (playerSeat === partnerSeat ? snapshot?.partner_hand : undefined),
    }));
    this.controls.hand.setColumns(Boolean(this.labels.hasColumns && loadSetting("columns")));
    this.board.render(snapshot, seat, playerViews);
    this.board.renderCounter(snapshot && loadSetting("counter") ? snapshot.unseen : null);
    const dealName = this.labels.hasMatches ? translate("round", round) : translate("deal", deal);
    setChildren(
      this.subtitle,
      [snapshot && dealName, getAgentName(agent), ...listOptionNames(game, rules)].filter(Boolean).join(" · "),
    );
    renderIfChanged(this.peopleList, [this.state.people, deal], () => renderPeople(this.state, this.sendCommand));
    this.readyButton ??= createButton("", () => this.markReady(), "primary.ready");
    this.readyButton.disabled = me.ready;
    setChildren(
      this.readyButton,
      translate(this.getReadyLabel()),
      !this.isInPlay && this.state.clock && html("span.clock", { role: "timer" }),
    );
    renderIfChanged(this.overlay, [deal, this.resultPhase], () => this.renderOverlay());
    const reopenButton = () => createButton(translate("result"), () => this.setResultPhase("open"));
    renderIfChanged(
      this.afterDeal,
      this.resultPhase,
      () => this.resultPhase === "closed" && [reopenButton(), this.readyButton],
    );
    this.renderClocks();
  }

  get isInPlay() {
    return Boolean(this.state.scene) && this.state.scene.phase !== "finished";
  }

  getReadyLabel() {
    const { scene: snapshot, me, people, round, has_next_round } = this.state;
    if (me.ready) return "waiting";
    if (!snapshot || snapshot.watching) return people.length > 1 ? "ready" : "invite.start";
    return has_next_round ? "next.round" : round > 1 ? "next.match" : "next.deal";
  }

  renderOverlay() {
    if (!this.state.scene) return html(".overlay.invite.panel.stack", {}, renderInvitationLink(), this.readyButton);
    return (
      this.resultPhase === "open" &&
      renderResult(this.state, this.names, this.readyButton, () => this.setResultPhase("closed"))
    );
  }

  setResultPhase(phase) {
    this.resultPhase = phase;
    this.overlay.inert = phase === "open";
    setTimeout(() => (this.overlay.inert = false), RESULT_INERT_MS);
    this.renderTable();
  }

  renderClocks() {
    const seconds = Math.max(0, Math.ceil((this.deadline - performance.now()) / 1000));
    for (const element of this.element.querySelectorAll(".clock")) {
      element.textContent = seconds;
      element.classList.toggle("urgent", seconds <= URGENT_SECONDS);
    }
  }

  describePlayer({ human, present, autoplay, ready, total, number }, playerSeat, name) {
    const { scene: snapshot, seat, agent, people, me, clock, compiling } = this.state;
    if (!snapshot && !human)
      return { name: getAgentName(agent), onSit: () => this.sendCommand("sit", { seat: playerSeat }) };
    const nextPerson = people.find((person) => person.seat === playerSeat);
    const hasLeft = human && nextPerson?.number !== number;
    const isActing = this.isInPlay && snapshot.current === playerSeat;
    // CSS delays this tag, so it appears only on a long wait.
    const thinkingTag =
      isActing &&
      (!human || hasLeft || autoplay) &&
      html("span.tag.slow", {}, translate(compiling ? "compiling" : "thinking"));
    const tags = [
      thinkingTag,
      hasLeft ? translate("left") : human && !present && translate("away"),
      autoplay && !hasLeft && playerSeat !== seat && translate("autoplay"),
      ready && translate("ready.done"),
      nextPerson &&
        nextPerson.number !== number &&
        html("span.tag.clip", {}, translate("next.player", getPersonName(nextPerson, me))),
    ];
    return {
      name,
      total: snapshot ? total : null,
      away: human && !present,
      hasClock: isActing && Boolean(clock),
      tags: tags.filter(Boolean),
    };
  }

  markReady() {
    const { deal, has_next_round, me } = this.state;
    if (me.autoplay && !has_next_round) this.sendCommand("autoplay", { on: false }); // autoplay lasts for one match
    return this.sendCommand("ready", { deal });
  }

  /** Fetch the final hands from the finished deal's replay, since the socket never sends an opponent's cards. */
  async revealFinalHands() {
    const { table, deal, record, round } = this.state;
    this.finalHands = [];
    const replay = await requestJson(`records/${table}/${record}/${round}`).catch(showError);
    if (replay && deal === this.state.deal) this.finalHands = replay.scenes.at(-1).hands;
    this.renderTable();
  }

  openPeople() {
    this.sendCommand("invite");
    showDialog(translate("people"), renderInvitationLink(), this.peopleList);
  }

  async openLog() {
    const turns = this.state.scene && (await this.sendCommand("log"));
    if (turns) showLog(this.state.game, turns, this.names, this.state.scene);
  }
}
