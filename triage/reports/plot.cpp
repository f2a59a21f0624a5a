#include "triage/reports/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace offtrace::triage {
namespace {

// Where the axes are in a picture of 520 by 200.
constexpr double kLeft = 52;
constexpr double kRight = 500;
constexpr double kTop = 10;
constexpr double kBottom = 172;

struct Axis {
  double step = 1;
  int steps = 1;

  // At most five steps, each a power of ten times 1, 2 or 5.
  explicit Axis(double most) {
    for (int count = 0; most > 5 * step; ++count) step *= count % 3 == 1 ? 2.5 : 2;
    steps = std::max(1, static_cast<int>(std::ceil(most / step)));
  }
  double place(double value, double from, double to) const {
    return from + (to - from) * value / (step * steps);
  }
};

std::pair<double, const char*> unit_for(double seconds) {
  if (seconds > 3 * 3600) return {3600, "h"};
  return seconds > 300 ? std::pair(60.0, "min") : std::pair(1.0, "s");
}

}  // namespace

std::string step_plot(std::string_view title, std::span<const Point> points) {
  if (points.empty()) return {};
  const auto [unit, unit_name] = unit_for(points.back().seconds);
  const Axis time(points.back().seconds / unit);
  const Axis count(std::ranges::max_element(points, {}, &Point::count)->count);

  std::string marks;
  for (int tick = 0; tick <= count.steps; ++tick) {
    marks += fmt::format(
        R"(<path class="grid" d="M{0} {2:.1f}H{1}"/><text x="{3}" y="{2:.1f}" dy="4" text-anchor="end">{4:.0f}</text>)",
        kLeft, kRight, count.place(tick * count.step, kBottom, kTop), kLeft - 8, tick * count.step);
  }
  for (int tick = 0; tick <= time.steps; ++tick) {
    marks += fmt::format(R"(<text x="{:.1f}" y="{}" text-anchor="middle">{:.0f} {}</text>)",
                         time.place(tick * time.step, kLeft, kRight), kBottom + 20,
                         tick * time.step, unit_name);
  }
  std::string curve = fmt::format("M{} {}", kLeft, kBottom);
  for (const Point& point : points) {
    curve += fmt::format("H{:.1f}V{:.1f}", time.place(point.seconds / unit, kLeft, kRight),
                         count.place(point.count, kBottom, kTop));
  }
  return fmt::format(R"(<figure><figcaption>{0}</figcaption>
<svg viewBox="0 0 520 200" role="img" aria-label="{0}: {1:.0f} in the end">{2}<path class="curve" d="{3}"/></svg></figure>
)",
                     title, points.back().count, marks, curve);
}

}  // namespace offtrace::triage
