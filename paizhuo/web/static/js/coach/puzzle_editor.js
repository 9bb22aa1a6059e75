// The choice of an endgame: a generated puzzle, or a position that is typed or tapped.

import { GAMES, requestJson } from "../api.js";
import { html, setChildren } from "../dom.js";
import { formatError, translate } from "../language.js";
import { createButton, createSegmentedControl, showError } from "../widgets.js";
import { FACE_RANKS, Keypad } from "./keypad.js";

const GRADES = ["easy", "medium", "hard"];
const SEED_COUNT = 2 ** 31;

function openPosition(entries) {
  const hash = `#/puzzles/${new URLSearchParams(entries)}`;
  if (hash === location.hash) dispatchEvent(new Event("hashchange"));
  location.hash = hash;
}

/** `values` holds the URL parameters of a position that the server rejected with `error`. */
export function renderPuzzleEditor(values = new URLSearchParams(), error = null) {
  const form = html(".stack");
  const selectGame = (game) => setChildren(form, renderGradePanel(game), renderPositionPanel(game, values, error));
  const initialGame = values.get("game") ?? Object.keys(GAMES)[0];
  selectGame(initialGame);
  const gameOptions = Object.keys(GAMES).map((game) => [game, translate(game)]);
  return html(".stack.coach", {}, createSegmentedControl(gameOptions, initialGame, selectGame), form);
}

function renderGradePanel(game) {
  const openPuzzle = async (grade) => {
    panel.ariaBusy = true;
    const puzzle = await requestJson(`puzzles/${game}/${grade}/${Math.floor(Math.random() * SEED_COUNT)}`).catch(
      showError,
    );
    panel.ariaBusy = false;
    if (puzzle) openPosition([["game", game], ...puzzle.hands.map((hand) => ["hand", hand])]);
  };
  const buttons = GRADES.map((grade) => createButton(translate(`grade.${grade}`), () => openPuzzle(grade)));
  const panel = html(
    ".panel.stack",
    {},
    html("h3", {}, translate("puzzles.random")),
    html(".row.answers", {}, buttons),
  );
  return panel;
}

function renderPositionPanel(game, values, error) {
  const seats = [...Array(GAMES[game].seats).keys()];
  const getHandName = (seat) => (seat ? translate("puzzles.otherHand", seat + 1) : translate("puzzles.firstHand"));
  let targetInput;
  const selectInput = (input) => {
    targetInput?.classList.remove("current");
    targetInput = input;
    input.classList.add("current");
  };
  // A phone's own keyboard would cover the keypad.
  const createInput = (name, value, isOptional) =>
    html("input.grow", {
      type: "text",
      name,
      value,
      inputmode: "none",
      autocomplete: "off",
      placeholder: isOptional && translate("optional"),
      onfocus: (event) => selectInput(event.target),
    });
  const handInputs = seats.map((seat) => createInput("hand", values.getAll("hand")[seat], seat > 1));
  const beatInput = createInput("beat", values.get("beat"), true);
  const createSelect = (name, options) =>
    html(
      "select.grow",
      { name },
      options.map(([value, label]) => html("option", { value, selected: String(value) === values.get(name) }, label)),
    );
  const landlordSelect = createSelect(
    "landlord",
    [0, 1, 2].map((seat) => [seat, getHandName(seat)]),
  );
  const levelSelect =
    game === "guandan" &&
    createSelect(
      "level",
      FACE_RANKS.map((rank) => [rank, rank]),
    );
  const renderField = (label, control) => html("label.row", {}, html("small.muted", {}, label), control);
  const keypad = new Keypad(
    game,
    (card) => (targetInput.value = `${targetInput.value} ${card}`.trim()),
    () => (targetInput.value = targetInput.value.replace(/\s*(\S*[♠♥♣♦]\S+|10|.王|.)$/, "")),
  );
  const submitPosition = () => {
    const hands = handInputs.filter((input, seat) => seat < 2 || input.value.trim());
    const controls = [...hands, beatInput.value && beatInput, hands.length === 3 && landlordSelect, levelSelect];
    openPosition([["game", game], ...controls.filter(Boolean).map((control) => [control.name, control.value])]);
  };
  selectInput(handInputs[0]);
  return html(
    ".panel.stack.position",
    {},
    html("h3", {}, translate("puzzles.enter")),
    error &&
      html(
        "p.loss",
        { role: "alert" },
        formatError(error.code === "not_a_play" ? { ...error, message: error.message, code: "impossible" } : error),
      ),
    handInputs.map((input, seat) => renderField(getHandName(seat), input)),
    keypad.element,
    createButton(translate("puzzles.start"), submitPosition, "primary"),
    renderField(translate("puzzles.beat"), beatInput),
    renderField(translate("puzzles.landlord"), landlordSelect),
    levelSelect && renderField(translate("level"), levelSelect),
  );
}
