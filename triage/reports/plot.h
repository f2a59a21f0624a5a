// A count over time, as an SVG figure.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace offtrace::triage {

struct Point {
  double seconds = 0;
  double count = 0;
};

// The points are in order of time, and each count holds until the next.
std::string step_plot(std::string_view title, std::span<const Point> points);

}  // namespace offtrace::triage
