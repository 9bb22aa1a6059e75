// The table's link and QR code, in the lobby and in the dialog of the people at the table.

import { requestJson } from "../api.js";
import { createIcon, formatSigned, html, setChildren, svg } from "../dom.js";
import { translate } from "../language.js";
import { copyText, createButton, showError } from "../widgets.js";

const LOOPBACK_HOSTNAME = /^(localhost|127\.[\d.]+|\[::1\])$/;
const QUIET_ZONE_MODULES = 3;

export const getPersonName = ({ name, seat, number }, me) =>
  name || (number === me.number ? translate("you") : translate("seat", (seat ?? number - 1) + 1));

function renderQrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE_MODULES;
  const path = rows.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  const viewBox = `${-QUIET_ZONE_MODULES} ${-QUIET_ZONE_MODULES} ${size} ${size}`;
  return svg("svg", { viewBox, role: "img", "aria-label": translate("invite.qr") }, svg("path", { d: path }));
}

/** On this machine's loopback address, the link has its network address instead, if the server listens there. */
export function renderInvitationLink() {
  const linkInput = html("input", {
    type: "text",
    readonly: true,
    value: location.href,
    "aria-label": translate("invite.link"),
  });
  const qrCode = html(".qr");
  const description = html("p.muted");
  const loadLink = async () => {
    const url = new URL(location.href);
    if (LOOPBACK_HOSTNAME.test(url.hostname)) url.hostname = (await requestJson("address")).address ?? url.hostname;
    const loopbackNotice = [translate("invite.local"), html("code", {}, "paizhuo serve --host 0.0.0.0")];
    setChildren(description, LOOPBACK_HOSTNAME.test(url.hostname) ? loopbackNotice : translate("invite.about"));
    linkInput.value = url;
    setChildren(qrCode, renderQrCode(await requestJson("qr", { url })));
  };
  loadLink().catch(showError);
  const copyButton = createButton(
    [createIcon("link"), translate("invite.copy")],
    () => copyText(linkInput.value),
    "quiet",
  );
  return html(".invitation", {}, qrCode, description, html(".row", {}, linkInput, copyButton));
}

export function renderPeople({ people, players, me, scene }, sendCommand) {
  const renderRow = (person, index) => {
    const isMe = person.number === me.number;
    const freeSeat = async () => {
      await sendCommand("unseat", { number: person.number });
    };
    const tags = [
      index === 0 && "host",
      !person.present && "away",
      scene && players[person.seat].number !== person.number && "queued",
    ];
    return html(
      "li",
      {},
      html("b.clip", {}, html("bdi", {}, getPersonName(person, me))),
      html(
        ".grow",
        {},
        tags.filter(Boolean).map((tag) => html("span.tag", {}, translate(tag))),
      ),
      html("span", {}, formatSigned(person.total)),
      (isMe || me.host || !person.present) &&
        createButton(translate(isMe ? "seat.leave" : "seat.free"), freeSeat, "quiet"),
    );
  };
  return people.map(renderRow);
}
