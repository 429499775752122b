#pragma once

#include <string>
#include <vector>

namespace taiflow {

struct PlotPoint {
  double x = 0;
  double y = 0;
  bool is_hollow = false;
};

struct Curve {
  /// The last two show their points. Rings have no line, and the colour of the curve before them.
  enum Style { line, dashed, marked, rings };

  std::string name;
  std::vector<PlotPoint> points;
  Style style = line;
};

struct PlotAxis {
  enum Scale { linear, from_zero, powers_of_two, powers_of_ten };

  std::string label;
  Scale scale = linear;
};

struct Plot {
  std::string title;
  PlotAxis x;
  PlotAxis y;
  std::vector<Curve> curves;
};

/// One <svg> element with the plots in rows of two, and `caption` beneath. It serves as a file or
/// within a page. Points that an axis cannot show are left out.
std::string svg_text(const std::vector<Plot>& plots, const std::string& caption = "");

}  // namespace taiflow
