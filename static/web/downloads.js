// An iPhone's installed app would show a download over the whole screen, with no way back. The share sheet closes.

/** @type {Map<string, File>} Kept for a second tap, should the first have expired while the file came. */
const fetched = new Map();

/** @param {string} address */
async function fetchFile(address) {
  const answer = await fetch(address);
  const [, name] = answer.headers.get("Content-Disposition")?.match(/filename="(.+)"/) ?? [];
  const content = await answer.blob();
  return name ? new File([content], name, { type: content.type.split(";")[0] }) : null;
}

addEventListener("click", async (event) => {
  const link = /** @type {Element} */ (event.target).closest('a[data-download], a[href$="/download/"]');
  if (!(link instanceof HTMLAnchorElement && "standalone" in navigator && navigator.standalone)) return;
  event.preventDefault();
  const file = fetched.get(link.href) ?? (await fetchFile(link.href));
  if (!file) return location.assign(link.href); // it is a page, such as the login
  fetched.set(link.href, file);
  const hasExpired = await navigator.share({ files: [file] }).catch(({ name }) => name === "NotAllowedError");
  if (!hasExpired) fetched.delete(link.href);
});
