#include "solver/results/carry_over.hpp"

#include <algorithm>
#include <cmath>

#include "manycore/ranks/slabs.hpp"
#include "mesh/geometry/point_tree.hpp"
#include "solver/discretisation/tensor.hpp"
#include "solver/results/checksum.hpp"
#include "solver/results/regions_of_space.hpp"

namespace taiflow {
namespace {

/// A stored cell goes to every region within this many times its reach, to be a neighbour there.
constexpr double reach_of_neighbour = 4;

struct Question {
  Point point;
  int asker;
};

/// The places among `count` items, numbered on from `first`, of a sample of about one in `stride`.
/// It has the very first item.
std::vector<Index> sample_of(GlobalId first, Index count, std::uint64_t stride) {
  std::vector<Index> sample;
  for (Index i = 0; i < count; ++i) {
    if (scrambled(first + i) % stride == 0) sample.push_back(i);
  }
  return sample;
}

/// Who sends what to whom, so that each point meets the stored cells round it on some rank.
class Meeting {
 public:
  Meeting(const std::vector<CellSpot>& spots, const std::vector<Point>& points,
          const Communicator& ranks)
      : ranks_(ranks), cells_for_(ranks.size()), points_for_(ranks.size()) {
    constexpr GlobalId samples_a_rank = 64;
    const GlobalId total = ranks.sum(GlobalId{count_of(spots)} + count_of(points));
    const GlobalId stride = 1 + total / (samples_a_rank * ranks.size());
    sampled_cells_ = sample_of(ranks.sum_before(count_of(spots)), count_of(spots), stride);
    std::vector<Point> samples;
    for (const Index cell : sampled_cells_) samples.push_back(spots[cell].centre);
    for (const Index i : sample_of(ranks.sum_before(count_of(points)), count_of(points), stride)) {
      samples.push_back(points[i]);
    }

    const RegionsOfSpace regions(ranks.all_gather(samples), ranks.size());
    for (Index cell = 0; cell < count_of(spots); ++cell) {
      if (std::binary_search(sampled_cells_.begin(), sampled_cells_.end(), cell)) continue;
      const Point reach = reach_of_neighbour * spots[cell].reach;
      regions.for_each_region(spots[cell].centre - reach, spots[cell].centre + reach,
                              [&](int rank) { cells_for_[rank].push_back(cell); });
    }
    for (Index i = 0; i < count_of(points); ++i) {
      regions.for_each_region(points[i], points[i],
                              [&](int rank) { points_for_[rank].push_back(i); });
    }
  }

  /// `of(cell)` for the stored cells of this rank's region. Every region also gets the sampled
  /// cells, so that one beyond the stored mesh has something to go by.
  template <class Of>
  auto bring_cells(Of of) const {
    auto brought = bring(cells_for_, of);
    decltype(brought) sampled;
    for (const Index cell : sampled_cells_) sampled.push_back(of(cell));
    for (const auto& item : ranks_.all_gather(sampled)) brought.push_back(item);
    return brought;
  }

  std::vector<Question> bring_questions(const std::vector<Point>& points) const {
    return bring(points_for_, [&](Index i) { return Question{points[i], ranks_.rank()}; });
  }

  /// Takes the answers back, into one column of `field`.
  void answer(RankMailbag<double>& answers, CellField& field, int column) const {
    const std::vector<double> come = answers.exchange();
    auto next = come.begin();
    for (const std::vector<Index>& asked : points_for_) {
      for (const std::size_t i : asked) field.values[i * field.width + column] = *next++;
    }
  }

 private:
  template <class Of>
  auto bring(const std::vector<std::vector<Index>>& lists, Of of) const
      -> std::vector<decltype(of(0))> {
    RankMailbag<decltype(of(0))> mail(ranks_);
    for (int rank = 0; rank < ranks_.size(); ++rank) {
      for (const Index i : lists[rank]) mail.add(rank, of(i));
    }
    return mail.exchange();
  }

  Communicator ranks_;
  std::vector<Index> sampled_cells_;
  std::vector<std::vector<Index>> cells_for_;
  std::vector<std::vector<Index>> points_for_;
};

/// So nearly that the cell's own value will do, as it does on the same mesh.
bool is_at_centre(const CellSpot& spot, const Point& point) {
  const Point step = point - spot.centre, slack = 0.02 * spot.reach;
  return std::abs(step.x) <= slack.x && std::abs(step.y) <= slack.y && std::abs(step.z) <= slack.z;
}

/// Interpolates between scattered cells to a list of points.
class Interpolation {
 public:
  Interpolation(std::vector<CellSpot> spots, const std::vector<Question>& questions)
      : spots_(std::move(spots)), patch_of_(spots_.size(), -1) {
    std::vector<Point> centres;
    for (const CellSpot& spot : spots_) centres.push_back(spot.centre);
    const PointTree tree(centres);
    for (const Question& question : questions) {
      const Index cell = tree.nearest(question.point, 1).front();
      nearest_.push_back(cell);
      if (patch_of_[cell] >= 0 || is_at_centre(spots_[cell], question.point)) continue;
      patch_of_[cell] = count_of(patches_);
      patches_.push_back({cell, tree.nearest(centres[cell], cells_in_patch)});
    }
  }

  bool is_outside(Index question, const Point& point) const {
    const CellSpot& spot = spots_[nearest_[question]];
    return norm(point - spot.centre) > 2 * norm(spot.reach);
  }

  void evaluate(const std::vector<double>& values, const std::vector<Question>& questions,
                RankMailbag<double>& answers) const {
    std::vector<Fit> fits;
    for (const Patch& patch : patches_) fits.push_back(fit(patch, values));
    for (Index i = 0; i < count_of(questions); ++i) {
      const Index cell = nearest_[i];
      if (is_at_centre(spots_[cell], questions[i].point)) {
        answers.add(questions[i].asker, values[cell]);
        continue;
      }
      const Fit& near = fits[patch_of_[cell]];
      const double value =
          values[cell] + dot(near.gradient, questions[i].point - spots_[cell].centre);
      answers.add(questions[i].asker, std::clamp(value, near.least, near.greatest));
    }
  }

 private:
  static constexpr Index cells_in_patch = 12;
  struct Patch {
    Index cell;
    std::vector<Index> neighbours;
  };
  struct Fit {
    Point gradient;
    double least;
    double greatest;
  };

  /// By least squares. A slight damping gives no gradient across a patch that is flat.
  Fit fit(const Patch& patch, const std::vector<double>& values) const {
    constexpr double damping = 1e-4;
    Tensor spread{{damping, 0, 0}, {0, damping, 0}, {0, 0, damping}};
    Point moment;
    Fit found{{}, values[patch.cell], values[patch.cell]};
    for (const Index other : patch.neighbours) {
      const Point step = spots_[other].centre - spots_[patch.cell].centre;
      const double square = dot(step, step);
      if (square == 0) continue;
      spread.add_outer(step / square, step);
      moment += (values[other] - values[patch.cell]) / square * step;
      found.least = std::min(found.least, values[other]);
      found.greatest = std::max(found.greatest, values[other]);
    }
    found.gradient = spread.inverse() * moment;
    return found;
  }

  std::vector<CellSpot> spots_;
  std::vector<Index> nearest_;   ///< By question.
  std::vector<Index> patch_of_;  ///< By cell; -1 for one whose gradient no point needs.
  std::vector<Patch> patches_;
};

}  // namespace

CarriedFlow carry_over(const StoredFlow& stored, const Mesh& mesh) {
  const Communicator& ranks = mesh.ranks();
  std::vector<Point> points(mesh.cell_centre.begin(), mesh.cell_centre.begin() + mesh.cells());
  const auto has_depth = [](const CellSpot& spot) { return spot.reach.z > 0; };
  if (!ranks.any(std::any_of(stored.spots.begin(), stored.spots.end(), has_depth))) {
    for (Point& point : points) point.z = 0;
  }

  const Meeting meeting(stored.spots, points, ranks);
  const std::vector<Question> questions = meeting.bring_questions(points);
  const Interpolation interpolation(
      meeting.bring_cells([&](Index cell) { return stored.spots[cell]; }), questions);

  CarriedFlow carried;
  for (const auto& named : stored.state.fields) {
    const CellField& from = named.second;
    CellField& to = carried.state.fields[named.first];
    to = {from.width, std::vector<double>(points.size() * from.width)};
    const int columns = named.first == "velocity" ? mesh.dimension : from.width;
    for (int column = 0; column < columns; ++column) {
      const auto value_of = [&](std::size_t cell) {
        return from.values[cell * from.width + column];
      };
      RankMailbag<double> answers(ranks);
      interpolation.evaluate(meeting.bring_cells(value_of), questions, answers);
      meeting.answer(answers, to, column);
    }
  }

  double outside = 0;
  for (Index i = 0; i < count_of(questions); ++i) {
    if (interpolation.is_outside(i, questions[i].point)) ++outside;
  }
  outside = ranks.sum(outside);
  carried.share_outside = outside / ranks.sum(static_cast<double>(points.size()));
  return carried;
}

}  // namespace taiflow
