// Scales a chart's type and marks with its box. Bokeh alone draws 1em as 13px at any size.
const plot = cb_obj;
const em = Math.max(9, Math.min(plot.outer_height / heightInEm, plot.outer_width / 38));
const scaled = (size) =>
  typeof size === "string" ? `${Math.round(parseFloat(size) * em)}px` : Math.round((size * em) / 18);
const ATTRIBUTES = [
  "text_font_size", "label_text_font_size", "major_label_text_font_size", "axis_label_text_font_size",
  "size", "glyph_width", "glyph_height", "hatch_scale",
];
const margins = [plot.title, ...plot.above, ...plot.below, ...plot.left, ...plot.right];
for (const model of [...margins, ...plot.renderers.map((marks) => marks.glyph)]) {
  model.declared ??= ATTRIBUTES.filter((name) => model[name]).map((name) => [name, model[name]]);
  const sizes = model.declared.map(([name, size]) => [
    name,
    size.value ? { value: scaled(size.value) } : scaled(size),
  ]);
  model.setv(Object.fromEntries(sizes), { sync: false });
}
