#include "solver/report/slice_picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "solver/case/case.hpp"
#include "solver/report/page.hpp"
#include "solver/report/path.hpp"
#include "solver/report/png.hpp"
#include "solver/report/streamlines.hpp"
#include "solver/report/text_width.hpp"

namespace taiflow {
namespace {

/// Evenly spaced colours, as 0xRRGGBB.
using ColourMap = std::array<unsigned, 7>;

constexpr ColourMap for_speed{0x2b1a5e, 0x3b4a8c, 0x2f7290, 0x1f978b, 0x3dba74, 0x95d344, 0xf4e029};
constexpr ColourMap for_pressure{0x27509b, 0x5b8cc9, 0xa9c6e4, 0xf2efea,
                                 0xf1b99a, 0xd9704f, 0xa3202c};
constexpr ColourMap for_scalars{0x120a32, 0x4a1170, 0x8a2570, 0xc8414f,
                                0xee7524, 0xf9b52f, 0xfbf3a5};

struct Panel {
  std::string title;
  const std::vector<float>& values;
  double offset;
  const ColourMap& colours;
};

struct Range {
  double low, high;
};

/// Round, and without the highest and lowest hundredth: a singular corner would take all colours.
Range range_of(const Panel& panel, bool from_zero) {
  std::vector<float> some;
  for (std::size_t pixel = 0; pixel < panel.values.size(); pixel += 13) {
    if (std::isfinite(panel.values[pixel])) some.push_back(panel.values[pixel]);
  }
  if (some.empty()) return {0, 1};
  const auto ranked = [&](std::size_t place) {
    std::nth_element(some.begin(), some.begin() + static_cast<std::ptrdiff_t>(place), some.end());
    return panel.offset + some[place];
  };
  const double low = from_zero ? 0 : ranked(some.size() / 100);
  const double high = ranked(some.size() - 1 - some.size() / 100);
  if (high - low <= 1e-12 * std::abs(high)) return {low, low + (low == 0 ? 1 : std::abs(low))};
  const double decade = std::pow(10, std::floor(std::log10(high - low)));
  const double step = decade / (high - low < 2.5 * decade ? 10 : 2);
  return {step * std::floor(low / step + 0.01), step * std::ceil(high / step - 0.01)};
}

std::string palette_of(const ColourMap& colours) {
  std::string palette(3, '\xFF');
  for (int shade = 0; shade < 255; ++shade) {
    const double place = shade / 254.001 * (count_of(colours) - 1);
    const auto k = static_cast<int>(place);
    for (const int shift : {16, 8, 0}) {
      const double from = colours[k] >> shift & 0xFF, to = colours[k + 1] >> shift & 0xFF;
      palette += static_cast<char>(std::lround(from + (place - k) * (to - from)));
    }
  }
  return palette;
}

/// Gives each pixel of shade 0 that of a near one, so that colour reaches the outline.
void spread(std::string& shades, Index columns) {
  const Index pixels = count_of(shades);
  std::vector<Index> front;
  const auto for_each_neighbour = [&](Index pixel, auto visit) {
    if (pixel % columns > 0) visit(pixel - 1);
    if (pixel % columns < columns - 1) visit(pixel + 1);
    if (pixel >= columns) visit(pixel - columns);
    if (pixel + columns < pixels) visit(pixel + columns);
  };
  for (Index pixel = 0; pixel < pixels; ++pixel) {
    if (shades[pixel] != 0) continue;
    for_each_neighbour(pixel, [&](Index next) {
      if (shades[next] != 0) front.push_back(next);
    });
  }
  for (std::size_t k = 0; k < front.size(); ++k) {
    for_each_neighbour(front[k], [&](Index next) {
      if (shades[next] != 0) return;
      shades[next] = shades[front[k]];
      front.push_back(next);
    });
  }
}

std::string shades_of(const Panel& panel, const Range& range) {
  std::string shades(panel.values.size(), '\0');
  const double low = range.low - panel.offset, scale = 254 / (range.high - range.low);
  for (std::size_t pixel = 0; pixel < shades.size(); ++pixel) {
    const double shade = 1.5 + scale * (panel.values[pixel] - low);
    if (!std::isnan(shade))
      shades[pixel] = static_cast<char>(static_cast<int>(std::clamp(shade, 1.0, 255.0)));
  }
  return shades;
}

std::string label(double x, double y, const char* anchor, const std::string& text,
                  const char* style = "fill='#556'") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' {}>{}</text>\n", x, y, anchor,
                     style, escaped(text));
}

/// With the digits that tell it from others in a range of that `size`.
std::string mark(double value, double size) {
  if (std::abs(value) < 1e-6 * size) return "0";
  const int more = static_cast<int>(std::log10(std::max(std::abs(value) / size, 1.0)));
  return fmt::format("{:.{}g}", value, 4 + more);
}

/// The name of an axis of the raster's frame.
std::string get_axis_name(const Raster& raster, int axis) {
  constexpr double min_cosine = 1 - 1e-6;  // Of an axis that is parallel to one of the mesh's.
  if (raster.is_of_wedge && axis == raster.up) return "r";
  for (int mesh_axis = 0; mesh_axis < 3; ++mesh_axis) {
    if (raster.frame.rows[axis][mesh_axis] > min_cosine) return {"xyz"[mesh_axis]};
  }
  return "axis";
}

/// The labels of the low end, the name and the high end of one axis of a panel.
std::array<std::string, 3> make_axis_labels(const Raster& raster, int axis) {
  const double pixel_size = axis == raster.across ? raster.width : raster.height;
  const double size = pixel_size * (axis == raster.across ? raster.columns : raster.rows);
  const double low = raster.first[axis] - pixel_size / 2;
  return {mark(low, size), get_axis_name(raster, axis) + ", m", mark(low + size, size)};
}

template <class Labels>
double estimate_max_width(const Labels& labels) {
  double width = 0;
  for (const std::string& text : labels) width = std::max(width, estimate_text_width(text));
  return width;
}

/// Lays panels out in rows, in the pixels of the screen.
class Sheet {
 public:
  Sheet(const Raster& raster, const std::string& outline)
      : raster_(raster),
        outline_(outline),
        in_a_row_(raster.columns > 1.7 * raster.rows ? 1 : 2),
        left_(
            std::max(min_left, estimate_max_width(make_axis_labels(raster, raster.up)) + 2 * gap)),
        zoom_(std::min((sheet_width / in_a_row_ - left_ - right) / raster.columns,
                       tallest / raster.rows)),
        width_(zoom_ * raster.columns),
        height_(zoom_ * raster.rows) {}

  void add(const Panel& panel, const Range& range, const std::string& streamlines = "") {
    std::string shades = shades_of(panel, range);
    if (!outline_.empty()) spread(shades, raster_.columns);
    const double dot = zoom_ / dots_a_pixel;
    const int row = panels_ / in_a_row_;
    body_ +=
        fmt::format("<g class='panel' transform='translate({:.1f} {:.1f})'>\n",
                    panels_ % in_a_row_ * sheet_width / in_a_row_ + left_, row * pitch() + top);
    body_ += label(0, -10, "start", panel.title, "font-weight='bold' font-size='14'");
    body_ += fmt::format(
        "<g transform='translate(0 {:.2f}) scale({:.6f} -{:.6f})' fill='none' "
        "stroke-width='{:.1f}'>\n"
        "<image width='{}' height='{}' preserveAspectRatio='none' {} href='",
        height_, dot, dot, 1 / dot, raster_.columns * dots_a_pixel, raster_.rows * dots_a_pixel,
        outline_.empty() ? "" : "clip-path='url(#fluid)'");
    body_ += png_address(shades, raster_.columns, palette_of(panel.colours)) + "'/>\n";
    if (!streamlines.empty()) {
      body_ += "<path class='streamlines' stroke='white' opacity='0.7' d='" + streamlines + "'/>\n";
    }
    body_ +=
        "<use href='#outline' stroke='#223'/></g>\n" + axes() + colour_bar(panel, range) + "</g>\n";
    ++panels_;
  }

  std::string svg(const std::string& caption) const {
    const int rows = (panels_ + in_a_row_ - 1) / in_a_row_;
    const double height = rows * pitch() + 20;
    return fmt::format(
               "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1:.0f}' "
               "viewBox='0 0 {0} {1:.0f}' font-family='sans-serif' font-size='12'>\n"
               "<rect width='100%' height='100%' fill='white'/>\n"
               "<clipPath id='fluid'><path id='outline' clip-rule='evenodd' d='{2}'/></clipPath>\n",
               sheet_width, height, outline_) +
           body_ + label(gap, height - 10, "start", caption) + "</svg>\n";
  }

 private:
  static constexpr double sheet_width = 1080, tallest = 520;
  static constexpr double min_left = 62, right = 18, top = 32, bottom = 66;
  static constexpr double gap = 5;  ///< Between a label and what is next to it.

  double pitch() const { return top + height_ + bottom; }

  std::string axes() const {
    const std::array<std::string, 3> x = make_axis_labels(raster_, raster_.across);
    const std::array<std::string, 3> y = make_axis_labels(raster_, raster_.up);
    // Under a narrow panel, the end labels move outwards to make space for the name.
    const double overhang =
        std::max(estimate_max_width(x) + gap + (estimate_text_width(x[1]) - width_) / 2, 0.0);
    return label(-overhang, height_ + 15, "start", x[0]) +
           label(width_ / 2, height_ + 15, "middle", x[1]) +
           label(width_ + overhang, height_ + 15, "end", x[2]) + label(-gap, height_, "end", y[0]) +
           label(-gap, height_ / 2 + 4, "end", y[1]) + label(-gap, 9, "end", y[2]);
  }

  std::string colour_bar(const Panel& panel, const Range& range) const {
    constexpr double min_length = 240;
    const double size = range.high - range.low;
    const std::array<std::string, 3> marks{mark(range.low, size), mark(range.low + size / 2, size),
                                           mark(range.high, size)};
    const double mark_width = estimate_max_width(marks);
    const double length = std::max(min_length, 2 * (mark_width + gap));
    const double x = std::max({(width_ - length) / 2, mark_width / 2 - left_, 0.0});
    std::string text = fmt::format("<linearGradient id='colours-{}'>", panels_);
    for (int k = 0; k < count_of(panel.colours); ++k) {
      text += fmt::format("<stop offset='{:.3f}' stop-color='#{:06x}'/>",
                          k / (count_of(panel.colours) - 1.0), panel.colours[k]);
    }
    text += fmt::format(
        "</linearGradient><g class='bar'><rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='10' "
        "fill='url(#colours-{})'/>\n",
        x, height_ + 26, length, panels_);
    for (int k = 0; k < 3; ++k) text += label(x + k * length / 2, height_ + 50, "middle", marks[k]);
    return text + "</g>";
  }

  const Raster& raster_;
  const std::string& outline_;
  int in_a_row_;
  double left_, zoom_, width_, height_;
  int panels_ = 0;
  std::string body_;
};

std::string caption_of(const Raster& raster, int dimension) {
  std::string text;
  if (raster.is_of_wedge) {
    text = "The plane that bisects the wedge, with streamlines of the velocity within it. ";
  } else if (dimension == 3) {
    const double level = raster.first[raster.normal];
    const bool is_zero = std::abs(level) < 0.1 * std::min(raster.width, raster.height);
    text = fmt::format("The plane {} = {:.4g} m, with streamlines of the velocity within it. ",
                       "xyz"[raster.normal], is_zero ? 0 : level);
  }
  const double stretch = raster.width / raster.height;
  if (std::abs(std::log(stretch)) > 0.03) {
    text += fmt::format("Stretched {:.3g} times along {}. ", std::max(stretch, 1 / stretch),
                        get_axis_name(raster, stretch > 1 ? raster.up : raster.across));
  }
  return text + "Values beyond a colour bar take its end colour.";
}

}  // namespace

std::string slice_picture(const FlowSlice& slice, const std::string& outline, int dimension) {
  const std::vector<std::vector<float>>& values = slice.values;
  std::vector<float> speeds(slice.raster.pixels());
  for (std::size_t i = 0; i < speeds.size(); ++i)
    speeds[i] = static_cast<float>(norm({values[0][i], values[1][i], values[2][i]}));

  Sheet sheet(slice.raster, outline);
  const Panel speed{"Speed, m/s, and streamlines", speeds, 0, for_speed};
  sheet.add(speed, range_of(speed, true), streamline_path(slice));
  const auto add = [&](const std::string& title, int quantity, const ColourMap& colours) {
    const Panel panel{title, values[quantity], slice.offsets[quantity], colours};
    sheet.add(panel, range_of(panel, false));
  };
  for (int s = 0; s < count_of(slice.scalar_names); ++s) {
    const std::string& name = slice.scalar_names[s];
    add(name == temperature_name ? "Temperature" : name, first_scalar + s, for_scalars);
  }
  add("Pressure, Pa", pressure_quantity, for_pressure);
  return sheet.svg(caption_of(slice.raster, dimension));
}

}  // namespace taiflow
