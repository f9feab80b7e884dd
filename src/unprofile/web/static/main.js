import { Alert } from "./alert.js";
import { request } from "./api.js";
import { byId } from "./dom.js";
import { hasText, setUpEditor } from "./editor.js";
import { setOffer } from "./settings.js";
import { hasStudy, setUpStudy } from "./study/study.js";

function setUpTabs() {
  const tabs = [...document.querySelectorAll("[role=tab]")];
  const open = (chosen) => {
    for (const tab of tabs) {
      tab.ariaSelected = tab === chosen;
      tab.tabIndex = tab === chosen ? 0 : -1;
      byId(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
    }
    chosen.focus();
  };
  tabs.forEach((tab, index) => {
    tab.onclick = () => open(tab);
    tab.onkeydown = (event) => {
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      open(tabs.at(target % tabs.length));
    };
  });
}

setUpTabs();
const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
byId("whereabouts").textContent = isLocal
  ? "Your text stays on this computer"
  : `Your text is sent to ${location.hostname}${isSecureContext ? "" : ", unencrypted"}`;
byId("whereabouts").className = isLocal ? "local" : "remote";
addEventListener("beforeunload", (event) => (hasText() || hasStudy()) && event.preventDefault());

async function start() {
  try {
    setOffer(await request("/editor/settings"));
  } catch (error) {
    return new Alert("page-error").show(error, start);
  }
  setUpEditor();
  setUpStudy();
}
start();
