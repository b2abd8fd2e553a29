// Sizes are known only once the fonts and images are in.
(async () => {
  const deck = document.querySelector(".reveal");
  await Promise.allSettled([
    ...[...document.fonts].map((font) => font.load()),
    ...[...document.images].map((image) => image.complete || new Promise((done) => (image.onload = image.onerror = done))),
  ]);
  fitSlides(deck.querySelector(".slides"));
  deck.classList.add("fitted");
  await Reveal.initialize({
    width: 1280, height: 720, margin: 0, minScale: 0.05, maxScale: 8, center: false,
    hash: true, transition: "none", backgroundTransition: "none", navigationMode: "linear",
    slideNumber: "c/t", controlsTutorial: false, scrollActivationWidth: null, pdfMaxPagesPerSlide: 1,
    help: false, // it has only English; the first slide names the keys
    plugins: [RevealNotes],
  });
  translateReveal(deck);
})();
