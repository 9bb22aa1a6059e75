// The hash router. A page renderer takes an AbortSignal that fires on navigation, then the URL's path segments.

import { renderAdvicePage } from "./coach/advice_page.js";
import { renderPuzzlePage } from "./coach/puzzle_page.js";
import { setChildren } from "./dom.js";
import { renderHomePage } from "./home.js";
import { installRepeatGuard } from "./input_guard.js";
import { renderMahjongPage } from "./mahjong/page.js";
import { renderRecordListPage } from "./replay/list.js";
import { renderReplayPage } from "./replay/page.js";
import { renderRulesPage } from "./rules.js";
import { loadSetting } from "./storage.js";
import { renderTablePage } from "./table/page.js";
import { renderErrorDetails, renderNoticePage } from "./widgets.js";

const PAGE_RENDERERS = new Map(
  Object.entries({
    table: renderTablePage,
    records: renderRecordListPage,
    replay: renderReplayPage,
    mahjong: renderMahjongPage,
    advice: renderAdvicePage,
    puzzles: renderPuzzlePage,
    rules: renderRulesPage,
  }),
);
let navigationController, shownRenderer;

async function renderRoute() {
  navigationController?.abort();
  navigationController = new AbortController();
  const { signal } = navigationController;
  document.documentElement.lang = loadSetting("language");
  const [name, ...segments] = location.hash.slice(2).split("/");
  const renderPage = PAGE_RENDERERS.get(name) ?? renderHomePage;
  const container = document.getElementById("page");
  container.inert = renderPage !== shownRenderer; // the page that was left takes no input while the next one loads
  const content = await renderPage(signal, ...segments).catch((error) => renderNoticePage(renderErrorDetails(error)));
  if (signal.aborted) return;
  container.inert = false;
  shownRenderer = renderPage;
  setChildren(container, content);
  scrollTo(0, 0);
}

installRepeatGuard();
addEventListener("hashchange", renderRoute);
renderRoute();
