// Programs that several tests run. More statements can be appended to each.
#pragma once

#include <string_view>

namespace offtrace::tests {

// Gets hot, takes a side exit, and prints 45250.
inline constexpr std::string_view kHotLoop = R"(<?php
for ($sum = $i = 0; $i < 500; $i++) $sum += $i < 300 ? $i : 2;
echo $sum, "\n";
)";

// The tracing JITs of PHP 8.2 and 8.5.9 update the wrong one of two properties with one name.
inline constexpr std::string_view kShadowedProperty = R"(<?php
class Meter {
    private $ticks = 0;
    public function tick() { $copy = clone $this; $copy->ticks++; return $copy; }
    public function ticks() { return $this->ticks; }
}
class Gauge extends Meter { public $ticks = 50; }
for ($sum = $n = 0; $n < 400; $n++) {
    $sum += (new Meter)->tick()->ticks();
    $sum += (new Gauge)->tick()->ticks();
}
echo $sum, "\n";
)";

}  // namespace offtrace::tests
