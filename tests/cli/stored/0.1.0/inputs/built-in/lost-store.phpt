--TEST--
A store that is overwritten unless the loop ends first
--DESCRIPTION--
known-failure: fault lost-store
--FILE--
<?php
class Gauge { public $level = 0; }
function fill(Gauge $gauge) {
    for ($i = 0; $i < 200; $i++) {
        $gauge->level = -1;
        if ($i === 150) {
            break;
        }
        $gauge->level = $i;
    }
    return $gauge->level;
}
var_dump(fill(new Gauge));
--EXPECT--
int(-1)
