#include "solver/case/time_signal.hpp"

#include <catch2/catch.hpp>

#include "tests/solver/case/posed_problem.hpp"
#include "tests/support/random.hpp"

namespace taiflow {
namespace {

constexpr Interval signal_span{1e-12, 10};

TimeSignal make_signal(const std::string& text) {
  return {std::make_shared<IntervalFormula>(formula_of(text)), make_point_region({2, 3, 4}),
          signal_span.low};
}

}  // namespace

TEST_CASE("an enclosure contains the formula's values, and equals them at a point") {
  const std::string text = GENERATE(
      "-t^2 + +x*t - y/t + z", "(t-1)^3 + (t-1)^-2", "(t-1)^4 + 2^t + abs(t)^1.5", "(-1)^rint(t)",
      "sin(3*t) * cos(t*x)", "atan(tan(t))", "asin(t/4) - acos(t/5)", "atan2(t, -1) + atan2(1, t)",
      "atan2(t, t - 1)", "sinh(t) + cosh(t - 1) * tanh(t)", "asinh(t) + acosh(5 + t) + atanh(t/4)",
      "exp(-t) + ln(t+4) + log(t+5) + log2(t+6) + log10(t+7) + sqrt(t+4)", "sign(t) * rint(2*t)",
      "min(t, 1, -t) + max(t, 0.5)", "sum(t, 1, x) * avg(t, t*t, 2)", "(t<1) + 2*(t<=0) + 4*(t>x)",
      "(t>=1) + 2*(rint(t)==1) + 4*(rint(t)!=2)", "t>0 && t<1 || t<-2", "_pi * _e * t",
      "t>0 ? (t>1 ? log(t-1) : 3) : t<-1 ? t : 7");
  CAPTURE(text);
  const CompiledFormula compiled(formula_of(text));
  const IntervalFormula enclosed(formula_of(text));
  const Point point{2, 3, 4};
  const SpatialRegion region = make_point_region(point);
  Random random;
  int mismatch_count = 0, violation_count = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Interval span = make_interval(random.between(-3, 3), random.between(-3, 3));
    const double time = random.between(span.low, span.high), expected = compiled(point, time);
    const double rounding = 1e-12 * (1 + std::abs(expected));
    const Interval at_time = enclosed.enclose(region, {time, time}).range;
    mismatch_count += !at_time.is_point() || !(std::abs(at_time.low - expected) <= rounding);
    violation_count +=
        !(enclosed.enclose(region, span).range + Interval{-rounding, rounding}).contains(expected);
  }
  CHECK(mismatch_count == 0);
  CHECK(violation_count == 0);
}

TEST_CASE("a signal's events are its jumps and kinks, and nothing else") {
  const auto [text, expected] = GENERATE(table<std::string, std::vector<double>>(
      {{"t > 1 && t < 1.000000001", {1, 1.000000001}},
       {"t > 0 ? 1 : 0", {}},
       {"sign(t - 5)", {5}},
       {"sin(t) > 0", {M_PI, 2 * M_PI, 3 * M_PI}},
       {"t - 4 * rint(t / 4)", {2, 6, 10}},
       {"max(0, 1 - abs(t - 5))", {4, 5, 6}},
       {"min(1, t / 2.5)", {2.5}},
       {"atan(tan(t / 2))", {M_PI, 3 * M_PI}},
       {"x < t", {2}},
       {"t < 1 ? 0 : t < 0.5 ? sign(sin(100 * t)) : 1", {1}},
       {"(x > 5) * (t > 3)", {}},
       {"max(t, t) + (t - t > 0) + (t > 7)", {7}},
       {"exp(-(t - 5)^2) * sin(t)", {}}}));
  CAPTURE(text);
  const TimeSignal signal = make_signal(text);
  std::vector<double> times;
  for (Interval span{signal_span.low, 10.5}; const auto time = signal.find_event(span);) {
    times.push_back(*time);
    span.low = *time + signal_span.low;
  }
  CHECK_THAT(times, Catch::Approx(expected).epsilon(1e-14));
}

TEST_CASE("a narrow pulse is surveyed, and limits the step that would cross it") {
  const TimeSignal signal = make_signal(
      GENERATE("300 + exp(-((t - 7.3) / 1e-6)^2)", "300 + exp(-(t-7.3)*(t-7.3)/1e-12)"));
  const SignalSurvey survey = signal.survey(signal_span);
  CHECK(survey.range.width() == Approx(1).epsilon(0.01));
  CHECK(survey.time_of_maximum == Approx(7.3).epsilon(0).margin(2e-7));
  CHECK(survey.pulse_area == Approx(1e-6 * std::sqrt(M_PI)).epsilon(0.05));
  CHECK(signal.find_max_step({1, 10}, 0.1, HUGE_VAL) == Approx(6.3).epsilon(0.02));
  CHECK(std::isinf(signal.find_max_step({8, 10}, 0.1, HUGE_VAL)));
}

TEST_CASE("every kind of prescribed value puts its events on the timeline", "[ranks]") {
  const auto [inlet, setting] = GENERATE(table<std::string, std::string>(
      {{"speed = 't > 3'", "time.courant=1"},
       {"flow_rate = 't > 3'", "time.courant=1"},
       {"velocity = ['t > 3 ? y : 0', 0, 0]", "time.courant=1"},
       {"pressure = 't > 3'", "time.courant=1"},
       {"total_pressure = 't > 3'", "time.courant=1"},
       {"speed = 1, scalar.dye = 't > 3 && y > 0.8'", "time.courant=1"},
       {"speed = 1", "boundary.outlet.pressure='t > 3'"},
       {"speed = 1", "boundary.walls={type='wall', velocity=['t > 3', 0, 0]}"},
       {"speed = 1", "boundary.walls={type='wall', scalar.dye.flux='t > 3'}"},
       {"speed = 1", "scalar.dye.source='t > 3 + (x > 1)'"},
       {"speed = 1", "forces.body_force=[0, 0, 'abs(t - 3)']"}}));
  CAPTURE(inlet, setting);
  const PosedProblem posed(short_duct(),
                           "inlet = {type = 'inlet', " + inlet + "}\noutlet.type = 'outlet'",
                           {"time.end=10", "scalar.dye.diffusivity=1", setting});
  const std::optional<InputEvent> event = posed.problem_in_time.timeline->find_event(0.1, 10);
  REQUIRE(event.has_value());
  CHECK(event->time == Approx(3).epsilon(1e-14));
  CHECK(!event->is_sampled);
}

}  // namespace taiflow
