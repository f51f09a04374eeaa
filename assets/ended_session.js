// Once the session has ended, this page's address answers with the sign-in page: go there.
window.satpredEndedSession ??= (() => {
  const look = async () => {
    if (document.hidden) return;
    // A server that is restarting gives no answer, and is asked again.
    const answer = await fetch(location.href, { method: "HEAD", cache: "no-store" }).catch(() => null);
    if (answer?.status === 401) location.reload();
  };
  document.addEventListener("visibilitychange", look);
  window.addEventListener("focus", look);
  // The server drops the connection at the first use of an ended session, and when it restarts.
  const isConnected = () => document.querySelector('[data-test-connection-state="CONNECTED"]');
  setInterval(() => isConnected() || look(), 500);
  // A page that nobody touches should not go on showing its data either.
  return setInterval(look, 5000);
})();
