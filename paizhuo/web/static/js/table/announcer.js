// Turns each change of the table's state into its sounds, spoken calls, effects and notifications.

import { getRank } from "../board/cards.js";
import { animateTransfer, showBubble, showEffect } from "../board/effects.js";
import { GAME_LABELS } from "../board/game_labels.js";
import { getMoveName } from "../board/moves.js";
import { translate } from "../language.js";
import { showToast } from "../widgets.js";
import { playSound, speakText } from "./sound.js";

export const PHRASES = ["hello", "hurry", "nice", "sorry", "thanks", "again"];
export const EMOTES = { smile: "😊", laugh: "😂", cry: "😭", angry: "😤", clap: "👏", tea: "🍵" };
const SEAT_PITCHES = [1, 1.3, 0.8, 1.15];
const SPOKEN_RANKS = { J: "rank.J", Q: "rank.Q", K: "rank.K", A: "rank.A", 小王: "joker.small", 大王: "joker.big" };

/** `previous` is undefined for the first state of a page. */
export function announceChanges(board, state, previous, names) {
  const { game, scene: snapshot } = state;
  const previousSnapshot = state.deal === previous?.deal ? previous.scene : undefined;
  const notification = snapshot && GAME_LABELS[game].getNotification(snapshot, previousSnapshot, names);
  if (notification) showToast(notification);
  if (previous) announcePeople(board, state, previous);
  if (previousSnapshot && snapshot.step > previousSnapshot.step) announceTurn(board, state, previousSnapshot);
}

function announcePeople(board, { people, me, scene }, previous) {
  const findPerson = (persons, { number }) => persons.find((person) => person.number === number);
  for (const person of previous.people)
    if (!findPerson(people, person)) showToast(translate("person.left", person.name || translate("friend")));
  for (const person of people) {
    const earlier = findPerson(previous.people, person);
    if (!earlier && scene) showToast(translate("person.joined", person.name || translate("friend")));
    if (!earlier || !person.phrase || person.phrase[0] === earlier.phrase?.[0]) continue;
    const name = person.phrase[1];
    showBubble(board, person.seat, EMOTES[name] ?? translate(`phrase.${name}`));
    if (!EMOTES[name]) speakText(translate(`phrase.${name}`), SEAT_PITCHES[person.seat]);
  }
  if (me.autoplay && !previous.me.autoplay && previous.clock) showToast(translate("autoplay.on"));
}

function formatCall(game, turn) {
  if (!["single", "pair"].includes(turn.kind)) return getMoveName(game, turn);
  const rank = turn.stands_for?.find(Boolean) ?? getRank(turn.cards[0]);
  const rankName = rank in SPOKEN_RANKS ? translate(SPOKEN_RANKS[rank]) : rank;
  return turn.kind === "pair" ? translate("call.pair", rankName) : rankName;
}

function announceTurn(board, { game, seat, scene: snapshot }, previousSnapshot) {
  const { facts, marks, phase, scores, options } = snapshot;
  const turn = snapshot.last.find((last) => last?.step === snapshot.step - 1);
  const isBomb = GAME_LABELS[game].bombs.includes(turn?.kind);
  if (facts.spring || facts.anti_spring)
    showEffect(board, "spring", translate(facts.spring ? "item.spring" : "item.anti_spring"));
  else if (isBomb || turn?.kind.startsWith("plane"))
    showEffect(board, isBomb ? "bomb" : "plane", getMoveName(game, turn));
  // With two payers, the receivers are known only once both have paid.
  facts.transfers?.forEach((transfer, index) => {
    if (transfer.to >= 0 && transfer.to !== previousSnapshot.facts.transfers[index]?.to)
      animateTransfer(board, transfer, marks);
  });
  if (turn) speakText(formatCall(game, turn), SEAT_PITCHES[turn.seat]);
  if (turn?.cards.length) playSound(isBomb ? "bomb" : "cards");
  if (phase === "finished" && !snapshot.watching) playSound(scores[seat] > 0 ? "won" : "lost");
  else if (options && !options.stuck) playSound("turn");
}
