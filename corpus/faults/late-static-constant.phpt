--TEST--
A constant that a child class overrides
--DESCRIPTION--
known-failure: fault late-static-constant
--FILE--
<?php
class Wheel {
    const SPOKES = 8;
    public static function total() {
        $sum = 0;
        for ($i = 0; $i < 200; $i++) {
            $sum += static::SPOKES;
        }
        return $sum;
    }
}
class RacingWheel extends Wheel { const SPOKES = 32; }
var_dump(Wheel::total(), RacingWheel::total());
--EXPECT--
int(1600)
int(6400)
