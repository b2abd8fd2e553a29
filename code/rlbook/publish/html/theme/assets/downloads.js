// Save a download from a page that was opened from a folder: see folder_downloads.py.
(() => {
  const ARCHIVE = /\.(whl|zip|gz)$/;
  const follow = (properties) => Object.assign(document.createElement("a"), properties).click();

  function save(link) {
    const twin = document.createElement("script");
    twin.src = `${link.href.split(/[?#]/)[0]}.saved.js`;
    twin.onload = twin.onerror = () => {
      twin.remove();
      if (twin.held === undefined) return follow({ href: link.href, target: "_blank" });
      const bytes = Uint8Array.from(atob(twin.held), (byte) => byte.charCodeAt(0));
      const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
      follow({ href, download: link.download || decodeURIComponent(link.pathname.split("/").pop()) });
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    };
    document.head.append(twin);
  }

  // Sphinx cannot mark the link of an {nb-download} as a download.
  for (const link of document.querySelectorAll('a[href*="downloads/"][href$=".ipynb"]')) {
    if (link.host === location.host) link.download ||= "";
  }

  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[download]");
    if (link?.protocol !== "file:" || ARCHIVE.test(link.pathname) || event.defaultPrevented) return;
    event.preventDefault();
    save(link);
  });
})();
