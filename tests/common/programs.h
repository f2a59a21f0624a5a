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

// PHP 8.5.9 gets each of these wrong. The first two have one cause.
inline constexpr std::string_view kAbsorbedOr =
    "<?php for ($i = 0; $i < 100; $i++) { $a = $i | ($i | 8); } var_dump($a);";
inline constexpr std::string_view kAbsorbedAnd =
    "<?php for ($n = 0; $n < 99; $n++) { $b = 2; for ($i = 0; $i < 8; $i++) { $b &= $b & 1; } }"
    "echo $b;";
inline constexpr std::string_view kStaleFlags =
    "<?php function f($a) { for ($i = 0; $i < 100; $i++) { if (($a & 1) === 0) { continue; }"
    "return 0; } } var_dump(f(0));";

}  // namespace offtrace::tests
