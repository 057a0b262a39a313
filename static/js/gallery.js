// Marks the thumbnail of the picture in view, and turns to another without a step in the history.
(() => {
  const slides = [...document.querySelectorAll(".gallery .slides li")];
  const thumbs = [...document.querySelectorAll(".gallery .thumbs a")];

  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target, intersectionRatio } of entries) {
        thumbs[slides.indexOf(target)].setAttribute("aria-current", intersectionRatio > 0.5);
      }
    },
    { root: slides[0].parentElement, threshold: 0.5 },
  );

  slides.forEach((slide, at) => {
    watcher.observe(slide);
    thumbs[at].addEventListener("click", (event) => {
      event.preventDefault();
      slide.scrollIntoView({ block: "nearest", inline: "center" });
    });
  });
})();
