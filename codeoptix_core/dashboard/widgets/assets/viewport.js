// Tells viewport.py when the window crosses the width at which Streamlit stacks its columns.

export default function ({ data, setStateValue }) {
  const narrow = matchMedia("(max-width: 640px)");
  const report = () => {
    if (narrow.matches !== Boolean(data)) setStateValue("narrow", narrow.matches);
  };
  report();
  narrow.addEventListener("change", report);
  return () => narrow.removeEventListener("change", report);
}
