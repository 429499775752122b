#include "solver/run/timetable.hpp"

#include <catch2/catch.hpp>

namespace taiflow {
namespace {

struct PlayedJob {
  int steps = 0;
  int checkpoints = 0;  ///< Before the last.
  double end = 0;
};

/// On a made-up clock. It ends with a checkpoint, and with results that take twice as long.
PlayedJob play_job(double limit, double set_up, double step, double checkpoint) {
  CheckpointSettings settings;
  settings.time_limit = limit;
  Timetable timetable(settings, set_up);
  PlayedJob job{0, 0, set_up};
  for (Due due = Due::nothing; due != Due::stop && job.end < 2 * limit;) {
    due = timetable.after_step(++job.steps, job.end += step);
    if (due != Due::checkpoint) continue;
    timetable.note_checkpoint(job.end += checkpoint);
    ++job.checkpoints;
  }
  job.end += 3 * checkpoint;
  return job;
}

TEST_CASE("A job uses most of its time limit and keeps to it, however long its set-up") {
  const double set_up = GENERATE(1, 100, 300, 500);
  const PlayedJob job = play_job(600, set_up, 2, 1);
  CHECK(job.end <= 600);
  CHECK(job.end > 585);
  CHECK(job.checkpoints <= 1);
}

TEST_CASE("A job whose set-up leaves no room stops at its first step") {
  const PlayedJob job = play_job(600, 588, 2, 1);
  CHECK(job.steps == 1);
  CHECK(job.checkpoints == 0);
}

TEST_CASE("A long job saves every ten minutes, and leaves room for slow checkpoints") {
  const PlayedJob job = play_job(3600, 5, 2, 60);
  CHECK(job.checkpoints == 5);
  CHECK(job.end <= 3600);
}

}  // namespace
}  // namespace taiflow
