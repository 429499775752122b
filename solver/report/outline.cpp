#include "solver/report/outline.hpp"

#include <map>

#include "manycore/ranks/slabs.hpp"
#include "solver/report/path.hpp"
#include "solver/results/plane_cuts.hpp"

namespace taiflow {
namespace {

constexpr GlobalId most_strokes = 40'000;

struct Stroke {
  int x0, y0, x1, y1;
};

/// Strokes that share an end have it to the dot, and each has the fluid on the same side.
std::string joined(const std::vector<Stroke>& strokes) {
  std::multimap<Dot, Dot> ends;
  for (const Stroke& s : strokes) ends.emplace(Dot{s.x0, s.y0}, Dot{s.x1, s.y1});
  Path path;
  while (!ends.empty()) {
    const Dot start = ends.begin()->first;
    path.move_to(start);
    Dot end = start;
    for (auto next = ends.begin(); next != ends.end(); next = ends.find(end)) {
      end = next->second;
      path.line_to(end);
      ends.erase(next);
    }
    if (end != start) return "";
  }
  return path.text();
}

}  // namespace

std::string outline_path(const Drawing& drawing, const Raster& raster, const Communicator& ranks) {
  const ParallelPlanes plane{
      raster.frame.inverse().moved(raster.first), raster.frame.rows[raster.normal], {0}};
  const auto dot_of = [&](const Point& point) {
    const Point step = raster.frame.moved(point) - raster.first;
    return dot_at(step[raster.across] / raster.width, step[raster.up] / raster.height);
  };
  RankMailbag<Stroke> mail(ranks);
  GlobalId strokes = 0;
  for (const auto& [from, to] : cut_boundary(drawing, plane, ranks)) {
    const Dot a = dot_of(from), b = dot_of(to);
    if (a == b) continue;
    mail.add(0, {a.first, a.second, b.first, b.second});
    ++strokes;
  }
  return ranks.sum(strokes) > most_strokes ? "" : joined(mail.exchange());
}

}  // namespace taiflow
