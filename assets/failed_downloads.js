// When a download fails, ask the server for satpred's own sentence; see ui/downloads.py.
window.satpredFailedDownloads ??= (() => {
  const explained = new WeakSet();
  const observer = new MutationObserver(() => {
    for (const failure of document.querySelectorAll('[data-testid="stDownloadButtonError"]')) {
      if (explained.has(failure)) continue;
      explained.add(failure);
      document.querySelector(".st-key-explain-download button")?.click();
    }
  });
  observer.observe(document.body, { childList: true, subtree: true });
  return observer;
})();
