// Unpacks each CSV that the page carries, and points its link at it.
document.querySelectorAll("[data-packed]").forEach(async (link) => {
  const text = atob(link.dataset.packed);
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const headers = { "content-type": "text/csv" };
  link.href = URL.createObjectURL(await new Response(stream, { headers }).blob());
});
