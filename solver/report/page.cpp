#include "solver/report/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <sstream>

namespace taiflow {
namespace {

constexpr const char* head = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
body { max-width: 1130px; margin: auto; padding: 16px; background: #f3f4f7; color: #1d2330;
       font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 24px; margin: 8px 0 2px }
h2 { font-size: 19px; margin: 0 0 8px }
nav a { display: inline-block; margin-right: 16px; color: #0b62a4; text-decoration: none }
section { background: white; border-radius: 10px; padding: 18px 24px; margin: 16px 0;
          box-shadow: 0 1px 3px #0002 }
svg { max-width: 100%; height: auto }
.verdict { border-left: 6px solid; border-radius: 4px; padding: 10px 16px }
.verdict b { font-size: 20px; margin-right: 10px }
.verdict span { color: #1d2330 }
.good { color: #17703f; background: #e8f6ee }
.doubtful { color: #8a5a00; background: #fdf4de }
.bad { color: #b0222a; background: #fdeaea }
dl { display: grid; grid-template-columns: repeat(auto-fill, minmax(160px, 1fr)); gap: 14px 18px;
     margin: 18px 0 8px }
dt, caption, th, footer { color: #5a6375; font-size: 13px; font-weight: normal }
dl .wide { grid-column: span 2 }
dd { margin: 0; font-size: 20px }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 440px), 1fr)) }
.table { overflow-x: auto; margin: 14px 0 }
table { border-collapse: collapse; width: 100%; font-size: 14px; font-variant-numeric: tabular-nums }
caption { text-align: left; font-weight: bold; color: inherit; font-size: 14px }
td, th { padding: 4px 10px; text-align: right; border-bottom: 1px solid #e4e7ed; white-space: nowrap }
td:first-child, th:first-child { text-align: left; padding-left: 0 }
td.share { width: 25% }
td.share div { height: 10px; border-radius: 2px; background: #3d8ec9 }
summary { cursor: pointer; color: #0b62a4 }
pre { overflow-x: auto; font-size: 13px }
</style>
)";

std::string element(const char* name, const std::string& text) {
  return fmt::format("<{0}>{1}</{0}>", name, escaped(text));
}

}  // namespace

std::string escaped(const std::string& text) {
  std::string result;
  for (const char letter : text) {
    if (letter == '&' || letter == '<' || letter == '>') {
      result += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : "&gt;";
    } else {
      result += letter;
    }
  }
  return result;
}

void Page::verdict(Mood mood, const std::string& headline, const std::string& detail) {
  constexpr std::array<const char*, 3> classes{"good", "doubtful", "bad"};
  body_ += fmt::format("<div class='verdict {}'>{} {}</div>\n", classes[static_cast<int>(mood)],
                       element("b", headline), element("span", detail));
}

void Page::key_figures(const std::vector<KeyFigure>& figures) {
  body_ += "<dl>";
  for (const KeyFigure& figure : figures) {
    constexpr std::size_t max_narrow_length = 14;  // What fits in one column.
    body_ += figure.value.size() > max_narrow_length ? "<div class='wide'>" : "<div>";
    body_ += element("dt", figure.label) + element("dd", figure.value) + "</div>\n";
  }
  body_ += "</dl>\n";
}

void Page::section(const std::string& heading) {
  links_ += fmt::format("<a href='#part-{}'>{}</a>", ++sections_, escaped(heading));
  body_ += fmt::format("</section>\n<section id='part-{}'>{}\n", sections_, element("h2", heading));
}

void Page::paragraph(const std::string& text) {
  body_ += element("p", text) + "\n";
}

void Page::table(const Table& table) {
  constexpr std::size_t most_rows = 200;
  if (table.rows.empty()) return;
  body_ += "<div class='table'><table>" + element("caption", table.caption) + "\n<tr>";
  for (const std::string& heading : table.headings) body_ += element("th", heading);
  body_ += table.shares.empty() ? "</tr>\n" : "<th></th></tr>\n";
  for (std::size_t row = 0; row < std::min(table.rows.size(), most_rows); ++row) {
    body_ += "<tr>";
    for (const std::string& cell : table.rows[row]) body_ += element("td", cell);
    if (!table.shares.empty()) {
      const double share = std::isfinite(table.shares[row]) ? table.shares[row] : 0;
      body_ += fmt::format("<td class='share'><div style='width:{:.1f}%'></div></td>", 100 * share);
    }
    body_ += "</tr>\n";
  }
  body_ += "</table></div>\n";
  if (table.rows.size() > most_rows)
    paragraph(fmt::format("These are the first {} of {}.", most_rows, table.rows.size()));
}

void Page::plots(const std::vector<Plot>& plots) {
  body_ += "<div class='plots'>";
  for (const Plot& plot : plots) body_ += svg_text({plot});
  body_ += "</div>\n";
}

void Page::picture(const std::string& path) {
  std::ostringstream svg;
  svg << std::ifstream(path, std::ios::binary).rdbuf();
  body_ += svg.str();
}

void Page::folded(const std::string& heading, const std::string& text) {
  body_ += "<details>" + element("summary", heading) + element("pre", text) + "</details>\n";
}

std::string Page::html() const {
  return head + element("title", title_) + "</head>\n<body>" + element("h1", title_) + "<nav>" +
         links_ + "</nav>\n<section>" + body_ +
         "</section>\n<footer>taiflow " TAIFLOW_VERSION "</footer></body></html>\n";
}

}  // namespace taiflow
