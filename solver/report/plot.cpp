#include "solver/report/plot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "solver/report/text_width.hpp"
#include "solver/results/xml.hpp"

namespace taiflow {
namespace {

// Of one plot, in pixels: its frame, and the room round that for ticks, labels and the legend.
constexpr double min_frame_left = 70, frame_right = 400, frame_top = 35, frame_bottom = 275;
constexpr double plot_width = 540, plot_height = 330, line_height = 18;
constexpr double y_label_baseline = 14, label_gap = 6;

// Okabe and Ito's colours, which stay apart in colour blindness.
constexpr std::array<const char*, 7> curve_colours{"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                   "#e69f00", "#56b4e9", "#000000"};

/// Places values between two pixels, with round ticks at both ends.
class Ruler {
 public:
  Ruler(const Plot& plot, PlotAxis::Scale scale, double PlotPoint::* coordinate, double from,
        double to)
      : base_(scale == PlotAxis::powers_of_two   ? 2
              : scale == PlotAxis::powers_of_ten ? 10
                                                 : 0),
        from_(from),
        to_(to) {
    double least = scale == PlotAxis::from_zero ? 0 : HUGE_VAL, greatest = -least;
    for (const Curve& curve : plot.curves) {
      for (const PlotPoint& point : curve.points) {
        if (!shows(point.*coordinate)) continue;
        least = std::min(least, straightened(point.*coordinate));
        greatest = std::max(greatest, straightened(point.*coordinate));
      }
    }
    choose_ticks(std::isfinite(least) ? least : 0, greatest);
  }

  bool shows(double value) const { return std::isfinite(straightened(value)); }
  double pixel(double value) const {
    return from_ + (to_ - from_) * (straightened(value) / step_ - first_) / steps_;
  }
  /// A small power of two has more digits than there is room for.
  std::string label(double tick) const {
    return fmt::format("{:.{}g}", tick, base_ > 0 && tick < 1 ? 3 : 8);
  }
  std::vector<double> ticks() const {
    std::vector<double> ticks;
    for (int i = 0; i <= steps_; ++i) {
      const double tick = (first_ + i) * step_;
      ticks.push_back(base_ > 0 ? std::pow(base_, tick) : tick);
    }
    return ticks;
  }
  double estimate_label_width() const {
    double width = 0;
    for (const double tick : ticks()) width = std::max(width, estimate_text_width(label(tick)));
    return width;
  }

 private:
  double straightened(double value) const {
    return base_ > 0 ? std::log2(value) / std::log2(base_) : value;
  }

  void choose_ticks(double least, double greatest) {
    constexpr double most_steps = 6, rounding = 1e-6;
    const double span = greatest - least > rounding * std::abs(least)
                            ? greatest - least
                            : std::abs(least) + (least == 0 ? 1 : 0);
    const double decade = std::pow(10, std::floor(std::log10(span / most_steps)));
    for (const double factor : {10, 5, 2, 1}) {
      if (factor * decade * most_steps >= span) step_ = factor * decade;
    }
    if (base_ > 0) step_ = std::ceil(step_);
    first_ = std::floor(least / step_ + rounding);
    steps_ = static_cast<int>(std::max(1.0, std::ceil(greatest / step_ - rounding) - first_));
  }

  double base_;  // 0 if linear.
  double from_, to_;
  double step_ = 1;
  double first_ = 0;  // In steps.
  int steps_ = 1;
};

std::string pixel_text(double value) {
  return fmt::format("{:.1f}", value);
}

pugi::xml_node add_text(pugi::xml_node parent, double x, double y, const char* anchor,
                        const std::string& text) {
  pugi::xml_node node = add_element(
      parent, "text", {{"x", pixel_text(x)}, {"y", pixel_text(y)}, {"text-anchor", anchor}});
  node.text() = text.c_str();
  return node;
}

/// Compresses the text of `node` if it would be wider than `max_width`.
void limit_text_width(pugi::xml_node node, double max_width) {
  if (estimate_text_width(node.text().get()) <= max_width) return;
  node.append_attribute("textLength") = max_width;
  node.append_attribute("lengthAdjust") = "spacingAndGlyphs";
}

void add_line(pugi::xml_node parent, const std::vector<PlotPoint>& points, const char* colour,
              Curve::Style style = Curve::line) {
  std::string list;
  for (const PlotPoint& point : points)
    list += pixel_text(point.x) + "," + pixel_text(point.y) + " ";
  if (style != Curve::rings) {
    add_element(parent, "polyline",
                {{"points", list},
                 {"fill", "none"},
                 {"stroke", colour},
                 {"stroke-dasharray", style == Curve::dashed ? "5 4" : "none"}});
  }
  if (style != Curve::marked && style != Curve::rings) return;
  for (const PlotPoint& point : points) {
    add_element(parent, "circle",
                {{"cx", pixel_text(point.x)},
                 {"cy", pixel_text(point.y)},
                 {"r", "3.5"},
                 {"stroke", colour},
                 {"fill", style == Curve::rings ? "none"
                          : point.is_hollow     ? "white"
                                                : colour}});
  }
}

void add_axes(pugi::xml_node group, const Plot& plot, const Ruler& x, const Ruler& y,
              double frame_left) {
  const std::vector<double> x_ticks = x.ticks();
  const double tick_spacing = x.pixel(x_ticks[1]) - x.pixel(x_ticks[0]);
  const auto label_stride =
      static_cast<std::size_t>((x.estimate_label_width() + label_gap) / tick_spacing) + 1;
  for (std::size_t k = 0; k < x_ticks.size(); ++k) {
    const double pixel = x.pixel(x_ticks[k]);
    add_line(group, {{pixel, frame_top}, {pixel, frame_bottom}}, "#ddd");
    if (k % label_stride == 0)
      add_text(group, pixel, frame_bottom + 19, "middle", x.label(x_ticks[k]));
  }
  for (const double tick : y.ticks()) {
    add_line(group, {{frame_left, y.pixel(tick)}, {frame_right, y.pixel(tick)}}, "#ddd");
    add_text(group, frame_left - label_gap, y.pixel(tick) + 4, "end", y.label(tick));
  }
  constexpr double bold_factor = 1.15;  // Of the width.
  pugi::xml_node title = add_text(group, frame_left, frame_top - 14, "start", plot.title);
  title.append_attribute("font-weight") = "bold";
  limit_text_width(title, (plot_width - frame_left) / bold_factor);
  add_text(group, (frame_left + frame_right) / 2, frame_bottom + 38, "middle", plot.x.label);
  pugi::xml_node y_label =
      add_text(group, -(frame_top + frame_bottom) / 2, y_label_baseline, "middle", plot.y.label);
  y_label.append_attribute("transform") = "rotate(-90)";
  limit_text_width(y_label, frame_bottom - frame_top);
}

void add_plot(pugi::xml_node group, const Plot& plot) {
  const Ruler y(plot, plot.y.scale, &PlotPoint::y, frame_bottom, frame_top);
  const double frame_left =
      std::max(min_frame_left, y_label_baseline + y.estimate_label_width() + 2 * label_gap);
  const Ruler x(plot, plot.x.scale, &PlotPoint::x, frame_left, frame_right);
  add_axes(group, plot, x, y, frame_left);

  std::size_t lines = 0;
  for (std::size_t c = 0; c < plot.curves.size(); ++c) {
    const Curve& curve = plot.curves[c];
    if (curve.style != Curve::rings) ++lines;
    const char* const colour = curve_colours[(lines - 1) % curve_colours.size()];
    std::vector<PlotPoint> points;
    for (const PlotPoint& point : curve.points) {
      if (!x.shows(point.x) || !y.shows(point.y)) continue;
      points.push_back({x.pixel(point.x), y.pixel(point.y), point.is_hollow});
    }
    add_line(group, points, colour, curve.style);

    const double row = frame_top + line_height * (static_cast<double>(c) + 0.5);
    if (curve.name.empty()) continue;
    if (curve.style == Curve::rings) {
      add_line(group, {{frame_right + 19, row}}, colour, curve.style);
    } else {
      add_line(group, {{frame_right + 10, row}, {frame_right + 28, row}}, colour,
               curve.style == Curve::dashed ? Curve::dashed : Curve::line);
    }
    constexpr double name_left = frame_right + 33;
    // Compressed and not truncated, since names often differ only at the end.
    limit_text_width(add_text(group, name_left, row + 4, "start", curve.name),
                     plot_width - name_left - label_gap);
  }
}

}  // namespace

std::string svg_text(const std::vector<Plot>& plots, const std::string& caption) {
  const auto count = static_cast<double>(plots.size());
  const double width = plot_width * std::min(count, 2.0);
  const double height = plot_height * std::ceil(count / 2) + line_height;
  pugi::xml_document document;
  const pugi::xml_node svg = add_element(document, "svg",
                                         {{"xmlns", "http://www.w3.org/2000/svg"},
                                          {"width", pixel_text(width)},
                                          {"height", pixel_text(height)},
                                          {"viewBox", fmt::format("0 0 {} {}", width, height)},
                                          {"font-family", "sans-serif"},
                                          {"font-size", "12"},
                                          {"stroke-width", "1.5"}});
  add_element(svg, "rect", {{"width", "100%"}, {"height", "100%"}, {"fill", "white"}});
  for (int p = 0; p < count; ++p) {
    const int row = p / 2;
    const std::string shift =
        fmt::format("translate({} {})", p % 2 * plot_width, row * plot_height);
    add_plot(add_element(svg, "g", {{"transform", shift}}), plots[p]);
  }
  add_text(svg, min_frame_left, height - 8, "start", caption);
  std::ostringstream text;
  svg.print(text, "");
  return text.str();
}

}  // namespace taiflow
