import { requestJson } from "./api.js";
import { byId, showMessage } from "./dom.js";
import { setUpEditor } from "./editor.js";
import { setUpSettings } from "./settings.js";
import { setUpTable } from "./table.js";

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
try {
  setUpSettings(await requestJson("/editor/settings"));
  setUpEditor();
  setUpTable();
} catch (error) {
  showMessage(byId("page-error"), error.message);
}
