#pragma once

#include <string>
#include <vector>

#include "solver/report/plot.hpp"

namespace taiflow {

constexpr const char* report_file = "report.html";

/// As text in HTML or XML.
std::string escaped(const std::string& text);

struct KeyFigure {
  std::string label;
  std::string value;
};

/// Each row is a name and then figures.
struct Table {
  std::string caption;
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> rows{};
  std::vector<double> shares{};  ///< By row, from 0 to 1, to be drawn as bars; or none.
};

/// A web page that has no script and loads nothing. All that it is given is shown as text, but for
/// a `picture`.
class Page {
 public:
  enum class Mood { good, doubtful, bad };

  explicit Page(std::string title) : title_(std::move(title)) {}

  void verdict(Mood mood, const std::string& headline, const std::string& detail);
  void key_figures(const std::vector<KeyFigure>& figures);
  /// What follows is in this section.
  void section(const std::string& heading);
  void paragraph(const std::string& text);
  void table(const Table& table);
  void plots(const std::vector<Plot>& plots);
  /// The SVG file at `path`.
  void picture(const std::string& path);
  /// Text as it is laid out, hidden until the reader opens it.
  void folded(const std::string& heading, const std::string& text);

  std::string html() const;

 private:
  std::string title_;
  std::string links_;
  std::string body_;
  int sections_ = 0;
};

}  // namespace taiflow
